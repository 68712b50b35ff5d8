package dev.tidewater.benchmarks.contender;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What a contender is to do: copy all of a topic into the table {@value #TABLE}, commit, and exit with code 0.
 *
 * @param messages how many messages the topic holds
 * @param columns the messages' schema, as Tidewater's formats take it; the peers read theirs from the table
 * @param partitioning the table's partition transform, or empty
 * @param directory a fresh directory that holds the catalog, the warehouse and any state of the contender's
 */
public record Workload(
        String servers, String topic, long messages, String columns, String partitioning, Path directory) {
    public static final String CATALOG = "local";
    public static final String TABLE = "db.t";

    /** Tidewater's default, which the peers are given. */
    public static final Duration COMMIT_INTERVAL = Duration.ofSeconds(30);

    /** Tidewater's default, which the peers are given. */
    public static final int PARALLELISM = Runtime.getRuntime().availableProcessors();

    /** The peers' consumer settings: the system's own socket buffers, big polls, and no long wait at a topic's end. */
    public static final Map<String, String> CONSUMER_TUNING =
            Map.of("receive.buffer.bytes", "-1", "max.poll.records", "2000", "fetch.max.wait.ms", "50");

    /** Reads what {@link #toArguments()} wrote. */
    public static Workload fromArguments(String[] args) {
        return new Workload(args[0], args[1], Long.parseLong(args[2]), args[3], args[4], Path.of(args[5]));
    }

    /** The arguments for a contender's main method. */
    public List<String> toArguments() {
        return List.of(servers, topic, Long.toString(messages), columns, partitioning, directory.toString());
    }

    /** Iceberg's properties for a SQLite catalog in {@code directory}, laid out as Tidewater's local catalog is. */
    public static Map<String, String> catalogProperties(Path directory) {
        return Map.of(
                "catalog-impl", "org.apache.iceberg.jdbc.JdbcCatalog",
                "uri", "jdbc:sqlite:" + directory.resolve("catalog.db"),
                "jdbc.schema-version", "V1",
                "warehouse", directory.toString(),
                "io-impl", "dev.tidewater.benchmarks.contender.PlainFileIO");
    }
}
