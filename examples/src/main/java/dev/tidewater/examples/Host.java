package dev.tidewater.examples;

import dev.tidewater.Catalog;
import dev.tidewater.Source;
import java.io.PrintStream;
import java.util.Map;
import java.util.ServiceLoader;

/** What the examples ask of the engine besides running pipelines. The modules for Spark and Flink each provide one. */
public interface Host {
    /** The one on the class path or, if there is none, that of a plain JVM. */
    static Host find() {
        return ServiceLoader.load(Host.class)
                .findFirst()
                .orElse((name, catalog, views, sql, out) ->
                        out.println("To query it in SQL, add --engine spark or --engine flink."));
    }

    /** Prints the result of a query in the engine's own SQL, in which the catalog goes by this name. */
    default void query(String name, Catalog catalog, String sql, PrintStream out) {
        query(name, catalog, Map.of(), sql, out);
    }

    /** The same, with sources as views of these names. */
    void query(String name, Catalog catalog, Map<String, Source> views, String sql, PrintStream out);

    /** Runs this when the JVM is told to end, while the engine still works. */
    default void beforeShutdown(Runnable action) {
        Runtime.getRuntime().addShutdownHook(new Thread(action));
    }
}
