package dev.tidewater.examples;

import dev.tidewater.Engine;
import dev.tidewater.embedded.EmbeddedEngine;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeSet;

/** The program behind {@code examples/run}. */
public final class Examples {
    private static final Map<String, Example> BY_NAME = Map.of("kafka-to-iceberg", KafkaToIceberg::run);

    private Examples() {}

    /** Takes the folder in which to leave tables, and the example's name. */
    public static void main(String[] args) throws IOException {
        Example example = args.length == 2 ? BY_NAME.get(args[1]) : null;
        if (example == null) {
            System.err.println("Usage: examples/run NAME, where NAME is one of " + new TreeSet<>(BY_NAME.keySet()));
            System.exit(2);
            return;
        }
        Path runs = Files.createDirectories(Path.of(args[0]));
        example.run(EmbeddedEngine.create(), Files.createTempDirectory(runs, args[1] + "-"), System.out);
    }

    private interface Example {
        void run(Engine engine, Path directory, PrintStream out) throws IOException;
    }
}
