package dev.tidewater.benchmarks.contender;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;

/**
 * What a contender is to do: copy all of its input, commit, and exit with code 0. A table, read or written, is named
 * {@value #TABLE}.
 *
 * @param input the topic, the folder of files, or the folder of the catalog to read
 * @param messages how many rows the input holds
 * @param columns the rows' schema, as Tidewater's formats take it; the peers read theirs from the table
 * @param steps what to do with each row
 * @param partitioning the partition transform of the table to write, or empty
 * @param address the topic to write, which exists, the folder to write, the URL of SingleStore or of a registry, or empty
 * @param commitInterval {@link #COMMIT_INTERVAL}, except in an upsert or a stream
 * @param directory a fresh directory for the catalog and warehouse to write, and any state of the contender's
 */
public record Workload(
        Job job,
        String servers,
        String input,
        long messages,
        String columns,
        Steps steps,
        String partitioning,
        String address,
        Duration commitInterval,
        Path directory) {
    public static final String CATALOG = "local";
    public static final String TABLE = "db.t";
    public static final String DEAD_LETTERS = "db.dead";

    /** The key of an upsert. */
    public static final String KEY = "user_id";

    /** The column by whose ranges a table in SingleStore is read. Its values are spread evenly below 1,000. */
    public static final String SPLIT_COLUMN = "sensor_id";

    /** A file in the directory. If it is there, it holds the properties of a REST catalog, which is to be used. */
    public static final String REST_CATALOG = "rest-catalog.properties";

    public static final int ROUTES = 100;

    /** The expression whose value, after {@link #ROUTE_PREFIX}, names a row's table. */
    public static final String ROUTE = "user_id % " + ROUTES;

    public static final String ROUTE_PREFIX = "db.route_";

    /** A file in the directory, where a contender may list {@code snapshot id=nanoseconds} for its commits. */
    public static final String COMMIT_TIMES = "commit-times.properties";

    /** The file in the directory where a scan leaves its checksum. */
    public static final String SCANNED = "scanned.sum";

    /** Tidewater's default, which the peers are given. */
    public static final Duration COMMIT_INTERVAL = Duration.ofSeconds(30);

    /** Tidewater's default, which the peers are given. */
    public static final int PARALLELISM = Runtime.getRuntime().availableProcessors();

    /** The peers' consumer settings: the system's own socket buffers, big polls, and no long wait at a topic's end. */
    public static final Map<String, String> CONSUMER_TUNING =
            Map.of("receive.buffer.bytes", "-1", "max.poll.records", "2000", "fetch.max.wait.ms", "50");

    /** The peers' producer settings: big batches, every write acknowledged, and Tidewater's compression. */
    public static final Map<String, String> PRODUCER_TUNING = Map.of(
            "acks", "all",
            "batch.size", "524288",
            "buffer.memory", "67108864",
            "compression.type", "lz4",
            "linger.ms", "100",
            "send.buffer.bytes", "-1");

    /** The peers' split size for reading a table. At Iceberg's default, one task could be given all the files. */
    public static final long SPLIT_BYTES = 4 << 20;

    /** Reads what {@link #toArguments()} wrote. */
    public static Workload fromArguments(String[] args) {
        return new Workload(
                Job.valueOf(args[0]),
                args[1],
                args[2],
                Long.parseLong(args[3]),
                args[4],
                Steps.valueOf(args[5]),
                args[6],
                args[7],
                Duration.ofMillis(Long.parseLong(args[8])),
                Path.of(args[9]));
    }

    /** The arguments for a contender's main method. */
    public List<String> toArguments() {
        return List.of(
                job.name(),
                servers,
                input,
                Long.toString(messages),
                columns,
                steps.name(),
                partitioning,
                address,
                Long.toString(commitInterval.toMillis()),
                directory.toString());
    }

    /** The folder of the catalog whose table the job reads or writes. */
    public Path catalogDirectory() {
        return job == Job.ICEBERG_TO_KAFKA || job == Job.ICEBERG_TO_SINGLESTORE ? Path.of(input) : directory;
    }

    /** Whether the catalog of {@code directory} is a server. */
    public static boolean hasRestCatalog(Path directory) {
        return Files.exists(directory.resolve(REST_CATALOG));
    }

    /** Iceberg's properties for {@link #REST_CATALOG}, or else for a SQLite catalog laid out as Tidewater's local one is. */
    public static Map<String, String> catalogProperties(Path directory) {
        if (hasRestCatalog(directory)) {
            Properties saved = new Properties();
            try (Reader lines = Files.newBufferedReader(directory.resolve(REST_CATALOG))) {
                saved.load(lines);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return saved.stringPropertyNames().stream().collect(Collectors.toMap(name -> name, saved::getProperty));
        }
        return Map.of(
                "catalog-impl", "org.apache.iceberg.jdbc.JdbcCatalog",
                "uri", "jdbc:sqlite:" + directory.resolve("catalog.db"),
                "jdbc.schema-version", "V1",
                "warehouse", directory.toString(),
                "io-impl", "dev.tidewater.benchmarks.contender.PlainFileIO");
    }
}
