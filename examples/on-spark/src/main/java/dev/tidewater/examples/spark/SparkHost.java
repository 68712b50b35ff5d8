package dev.tidewater.examples.spark;

import dev.tidewater.Catalog;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.examples.Host;
import dev.tidewater.spark.SparkEngine;
import dev.tidewater.spark.SparkTables;
import java.io.PrintStream;
import java.util.Map;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.spark.sql.SparkSession;

/** Spark SQL, in the session that runs the pipelines. */
public final class SparkHost implements Host {
    @Override
    public void query(String name, Catalog catalog, Map<String, Source> views, String sql, PrintStream out) {
        SparkSession spark = SparkEngine.local().session();
        SparkTables.register(spark, name, catalog);
        views.forEach((view, source) ->
                SparkTables.read(spark, Pipeline.named(view).read(source)).createOrReplaceTempView(view));
        out.printf("%nSpark SQL> %s%n", sql);
        spark.sql(sql).collectAsList().forEach(row -> out.println("  " + row.mkString(" | ")));
    }

    // Spark stops itself in one of Hadoop's hooks. Those run in order, and the JVM's all at once.
    @Override
    public void beforeShutdown(Runnable action) {
        ShutdownHookManager.get().addShutdownHook(action, Integer.MAX_VALUE);
    }
}
