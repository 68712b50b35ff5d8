package dev.tidewater.examples;

import dev.tidewater.Engine;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The program behind {@code examples/run}. */
public final class Examples {
    private static final Map<String, Example> BY_NAME = Map.of(
            "kafka-to-iceberg", KafkaToIceberg::run,
            "redpanda-to-iceberg", RedpandaToIceberg::run,
            "kafka-relay", KafkaRelay::run,
            "iris", Iris::run,
            "service", Service::run,
            "cdc", Cdc::run,
            "employees", Employees::run);
    private static final Pattern ENGINE_OPTION = Pattern.compile("--engine[ =](embedded|spark|flink)\\b");

    private Examples() {}

    /** Takes the folder in which to leave tables, and then the user's arguments. */
    public static void main(String[] args) throws IOException {
        Matcher option = ENGINE_OPTION.matcher(String.join(" ", List.of(args).subList(1, args.length)));
        String engine = option.find() ? option.group(1) : "embedded";
        String name = option.replaceFirst("").strip();
        Example example = BY_NAME.get(name);
        if (example == null) {
            System.err.println("Usage: examples/run NAME [--engine embedded|spark|flink]");
            System.err.println("NAME is one of: " + String.join(", ", new TreeSet<>(BY_NAME.keySet())));
            System.exit(2);
            return;
        }
        Path runs = Files.createDirectories(Path.of(args[0]));
        try {
            example.run(Engine.named(engine), Files.createTempDirectory(runs, name + "-"), System.out);
        } catch (Environment.MissingVariableException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    private interface Example {
        void run(Engine engine, Path directory, PrintStream out) throws IOException;
    }
}
