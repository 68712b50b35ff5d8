package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.Inputs.Input;
import dev.tidewater.benchmarks.contender.EventSchemas;
import dev.tidewater.benchmarks.contender.Job;
import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.JsonSum;
import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.benchmarks.data.TextSum;
import dev.tidewater.local.Directories;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.local.LocalRegistry;
import dev.tidewater.local.LocalSingleStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one program at a time as a fresh process, and checks what it wrote. Servers start when first needed. */
final class Runner implements AutoCloseable {
    /** What Spark's and Flink's launch scripts open on Java 17. Every contender gets it, to keep the flags the same. */
    private static final List<String> OPENED_PACKAGES = Stream.of(
                    "java.io",
                    "java.lang",
                    "java.lang.invoke",
                    "java.net",
                    "java.nio",
                    "java.util",
                    "java.util.concurrent",
                    "java.util.concurrent.atomic",
                    "sun.nio.ch",
                    "sun.util.calendar")
            .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
            .toList();

    /** For each change of an upsert. Tidewater is soon done, so it needs a shorter one to reach ten commits. */
    private static final Duration TIDEWATER_COMMIT_INTERVAL = Duration.ofNanos(10);

    private static final Duration FLINK_COMMIT_INTERVAL = Duration.ofNanos(200);
    private static final Duration SHORTEST_COMMIT_INTERVAL = Duration.ofMillis(100);

    private final Path home;
    private final Path scratch;
    private final LocalKafka kafka;
    private final Path data;
    private final List<String> extraFlags;
    private boolean brokerIsWarm;
    private @Nullable LocalSingleStore singleStore;
    private @Nullable LocalRegistry registry;

    /** A checked run's cost, and the bytes that it left. */
    record Outcome(Cost cost, long writtenBytes) {}

    Runner(Path home, Path scratch, LocalKafka kafka, Path data, List<String> extraFlags) {
        this.home = home;
        this.scratch = scratch;
        this.kafka = kafka;
        this.data = data;
        this.extraFlags = extraFlags;
    }

    /** Makes the input, unless it is kept. */
    Input prepare(Work work) throws Exception {
        Inputs inputs = inputs(work);
        return switch (work.job()) {
            case KAFKA_TO_ICEBERG, KAFKA_TO_FILES, INFERRED_JSON, ROUTES ->
                work.steps().filters() ? inputs.filteredTopic() : inputs.topic();
            case CSV_TO_ICEBERG -> inputs.csvFiles();
            case JSON_TO_ICEBERG -> inputs.jsonFiles();
            case PARQUET_TO_ICEBERG -> {
                Input table = table(work);
                yield new Input(table.location() + "/" + Workload.TABLE.replace('.', '/') + "/data", table.checksum());
            }
            case ICEBERG_TO_KAFKA -> table(work);
            case KAFKA_TO_KAFKA -> inputs.topicAsText();
            case ICEBERG_TO_SINGLESTORE ->
                new Input(table(work).location(), inputs.loadFiles().checksum());
            case FILES_TO_SINGLESTORE -> inputs.loadFiles();
            case SINGLESTORE_TO_ICEBERG ->
                new Input(inputs.loadFiles().location(), inputs.topic().checksum());
            case AVRO_TO_ICEBERG -> inputs.avroTopic();
            case REGISTRY_TO_ICEBERG ->
                inputs.framedAvroTopic(registry().register("events", LocalRegistry.Language.AVRO, EventSchemas.avro()));
            case PROTOBUF_TO_ICEBERG -> inputs.protobufTopic();
            case DEAD_LETTERS -> inputs.topicWithBadMessages();
            case UPSERT -> inputs.changesTopic(work.keys());
            case DEBEZIUM -> inputs.debeziumTopic(work.keys());
            case STREAM -> throw new IllegalArgumentException("A stream's input is produced while it runs");
        };
    }

    /** Throws if the program fails, or leaves anything but the expected rows. */
    Outcome run(Entry entry) throws Exception {
        Input input = prepare(entry.work());
        if (entry.contender().equals(Contender.CACHED_CLI) && Files.notExists(Contender.classArchive(home))) {
            runChecked(entry, input);
        }
        if (entry.work().job() == Job.SINGLESTORE_TO_ICEBERG) {
            Destination source = new SingleStoreTable(
                    singleStore().url(), entry.work().shape().schema());
            source.create();
            try {
                time(entry.work().by(Contender.LOAD), input.location(), source.address(), newDirectory());
                return runChecked(entry, input);
            } finally {
                source.delete();
            }
        }
        return runChecked(entry, input);
    }

    /** Otherwise the first contender would pay for a broker whose code is not yet compiled. */
    void warmBroker(Work work) throws Exception {
        if (!brokerIsWarm && work.job() == Job.KAFKA_TO_ICEBERG) {
            time(work.by(Contender.FETCH), prepare(work).location(), "", newDirectory());
            brokerIsWarm = true;
        }
    }

    /** Starts a contender that streams a topic into the table of {@code directory}. */
    JavaProcess start(Entry entry, String topic, Path directory) throws IOException {
        return command(entry, topic, "", directory).start(newLog(entry));
    }

    Path newDirectory() throws IOException {
        return Files.createTempDirectory(scratch, "run-");
    }

    @Override
    public void close() {
        if (singleStore != null) {
            singleStore.close();
        }
        if (registry != null) {
            registry.close();
        }
    }

    private Outcome runChecked(Entry entry, Input input) throws Exception {
        Path directory = newDirectory();
        Work work = entry.work();
        // New servers for each run, so that no contender finds them warmer than another did.
        try (RestOnS3 servers = work.onS3() ? RestOnS3.start(directory) : null) {
            Destination destination = destination(entry, directory);
            Contender.Output output = entry.contender().output();
            boolean isShared = destination instanceof OutputTopic || destination instanceof SingleStoreTable;
            if (isShared || output == Contender.Output.GIVEN_TABLE) {
                destination.create();
            }
            try {
                Cost cost = time(entry, input.location(), address(work, destination), directory);
                Outcome outcome =
                        new Outcome(cost, output == Contender.Output.NONE ? 0 : destination.check(input.checksum()));
                Directories.delete(directory);
                return outcome;
            } finally {
                // A failed run's directory stays to be looked at, but what it left in a server would harm the next.
                destination.delete();
            }
        }
    }

    private Inputs inputs(Work work) {
        return new Inputs(kafka, data, work.shape(), work.messages());
    }

    /** Filled by Iceberg's own writer, so that the files are not laid out to suit Tidewater. */
    private Input table(Work work) throws Exception {
        return inputs(work).folder("table", directory -> {
            Input topic = inputs(work).topic();
            OutputTable table = new OutputTable(directory, work.shape().schema());
            table.create();
            time(work.as(Job.KAFKA_TO_ICEBERG).by(Contender.LOOP), topic.location(), "", directory);
            table.check(topic.checksum());
            return topic.checksum();
        });
    }

    private Destination destination(Entry entry, Path directory) throws Exception {
        Work work = entry.work();
        Shape shape = work.shape();
        OutputTable table = new OutputTable(directory, shape.schema(), work.steps(), work.partitioning());
        return switch (work.job()) {
            case ICEBERG_TO_KAFKA -> new OutputTopic(kafka, () -> new JsonSum(shape));
            case KAFKA_TO_KAFKA -> new OutputTopic(kafka, TextSum::new);
            case KAFKA_TO_FILES -> new OutputFiles(table);
            case ICEBERG_TO_SINGLESTORE, FILES_TO_SINGLESTORE ->
                new SingleStoreTable(singleStore().url(), shape.schema());
            case INFERRED_JSON -> new OutputTable(directory, shape.inferredSchema());
            case DEAD_LETTERS -> new TableWithLetters(table, inputs(work).deadLetters());
            case ROUTES -> new RoutedTables(directory, shape.schema());
            case UPSERT, DEBEZIUM ->
                new UpsertedTable(directory, shape.schema(), work.messages(), () -> scan(work, directory));
            default -> table;
        };
    }

    private String address(Work work, Destination destination) {
        return switch (work.job()) {
            case SINGLESTORE_TO_ICEBERG -> singleStore().url();
            case REGISTRY_TO_ICEBERG -> registry().url();
            default -> destination.address();
        };
    }

    private LocalSingleStore singleStore() {
        if (singleStore == null) {
            singleStore = LocalSingleStore.startForThroughput();
        }
        return singleStore;
    }

    private LocalRegistry registry() {
        if (registry == null) {
            registry = LocalRegistry.start();
        }
        return registry;
    }

    /** Reads the table that a contender has left, in a process of its own. */
    private Checksum scan(Work work, Path directory) throws IOException {
        Cost cost = time(work.by(Contender.SCAN), "", "", directory);
        System.out.printf(Locale.ROOT, "  a scan of the table took %.2f s%n", cost.wallSeconds());
        return Checksum.load(directory.resolve(Workload.SCANNED));
    }

    private static Duration commitInterval(Entry entry) {
        Work work = entry.work();
        if (work.job().upserts()) {
            Duration forEachChange = entry.contender().isOurs() ? TIDEWATER_COMMIT_INTERVAL : FLINK_COMMIT_INTERVAL;
            return Collections.max(List.of(SHORTEST_COMMIT_INTERVAL, forEachChange.multipliedBy(work.messages())));
        }
        return work.job() == Job.STREAM ? Duration.ofSeconds(1) : Workload.COMMIT_INTERVAL;
    }

    private Cost time(Entry entry, String input, String address, Path directory) throws IOException {
        return Cost.of(command(entry, input, address, directory), newLog(entry));
    }

    private JavaProcess.Command command(Entry entry, String input, String address, Path directory) throws IOException {
        Work work = entry.work();
        Workload workload = new Workload(
                work.job(),
                kafka.bootstrapServers(),
                input,
                work.messages(),
                Shape.columnsOf(work.shape().schema()),
                work.steps(),
                work.partitioning().transform(),
                address,
                commitInterval(entry),
                directory);
        return entry.contender()
                .command(home, workload)
                .flags(OPENED_PACKAGES)
                .flags("-Djava.io.tmpdir=" + Files.createDirectories(directory.resolve("tmp")))
                .flags("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-XX:+UseParallelGC", "-Xmx" + work.heap())
                .flags(extraFlags.stream()
                        .map(flag -> flag.replace("{name}", entry.fileName()))
                        .toList());
    }

    private Path newLog(Entry entry) throws IOException {
        Path log = Files.createDirectories(home.resolve("target/logs")).resolve(entry.fileName() + ".log");
        Files.deleteIfExists(log);
        return log;
    }
}
