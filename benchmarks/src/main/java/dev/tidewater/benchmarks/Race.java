package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.Inputs.Input;
import dev.tidewater.benchmarks.contender.Job;
import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.JsonSum;
import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.benchmarks.data.TextSum;
import dev.tidewater.local.Directories;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalSingleStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the contenders in turn over one input, round after round, so that a drift of the machine hits them all. */
final class Race implements AutoCloseable {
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

    private final Options options;
    private final Path home;
    private final Path scratch;
    private final Inputs inputs;
    private final Set<Input> warmTopics = new HashSet<>();
    private @Nullable LocalSingleStore singleStore;

    Race(Options options, Path home, Path scratch, Inputs inputs) {
        this.options = options;
        this.home = home;
        this.scratch = scratch;
        this.inputs = inputs;
    }

    void run(Suite.Lineup lineup) throws Exception {
        Map<Contender, Input> prepared = new LinkedHashMap<>();
        for (Contender contender : lineup.contenders()) {
            prepared.put(contender, prepare(contender.jobIn(lineup.job())));
        }
        Report report = new Report(System.out);
        Report scans = new Report(System.out);
        for (int round = 1; round <= options.rounds() && !options.inputsOnly(); round++) {
            for (Map.Entry<Contender, Input> entry : prepared.entrySet()) {
                runChecked(entry.getKey(), entry.getKey().jobIn(lineup.job()), entry.getValue(), report, scans);
            }
        }
        report.printMedians();
        scans.printMedians();
    }

    @Override
    public void close() {
        if (singleStore != null) {
            singleStore.close();
        }
    }

    private void runChecked(Contender contender, Job job, Input input, Report report, Report scans) throws Exception {
        Path directory = Files.createTempDirectory(scratch, job + "-" + contender + "-");
        Destination destination = destination(job, directory, () -> scan(contender, directory, scans));
        if (job.writesTopic() || job.writesSingleStore() || contender.output() == Contender.Output.GIVEN_TABLE) {
            destination.create();
        }
        Cost cost = time(contender, workload(contender, job, input, destination, directory));
        long bytes = contender.output() == Contender.Output.NONE ? 0 : destination.check(input.checksum());
        report.add(contender.name(), cost, bytes);
        destination.delete();
        Directories.delete(directory);
    }

    private Input prepare(Job job) throws Exception {
        return switch (job) {
            case KAFKA_TO_ICEBERG, INFERRED_JSON, ROUTES -> warmUp(inputs.topic());
            case CSV_TO_ICEBERG -> inputs.csvFiles();
            case JSON_TO_ICEBERG -> inputs.jsonFiles();
            case ICEBERG_TO_KAFKA -> inputs.folder("table", this::fillTable);
            case KAFKA_TO_KAFKA -> warmUp(inputs.topicAsText());
            case ICEBERG_TO_SINGLESTORE ->
                new Input(
                        inputs.folder("table", this::fillTable).location(),
                        inputs.loadFiles().checksum());
            case FILES_TO_SINGLESTORE -> inputs.loadFiles();
            case AVRO_TO_ICEBERG -> warmUp(inputs.avroTopic());
            case PROTOBUF_TO_ICEBERG -> warmUp(inputs.protobufTopic());
            case DEAD_LETTERS -> warmUp(inputs.topicWithBadMessages());
            case UPSERT -> warmUp(inputs.changesTopic(options.keys()));
        };
    }

    /** Otherwise the first contender would pay for a cold page cache and a cold broker. */
    private Input warmUp(Input topic) throws IOException {
        if (!options.inputsOnly() && warmTopics.add(topic)) {
            Path directory = Files.createTempDirectory(scratch, "warm-up-");
            time(Contender.FETCH, workload(Contender.FETCH, Job.KAFKA_TO_ICEBERG, topic, table(directory), directory));
        }
        return topic;
    }

    /** With Iceberg's own writer, so that the files are not laid out to suit Tidewater. */
    private Checksum fillTable(Path directory) throws Exception {
        Input topic = inputs.topic();
        OutputTable table = new OutputTable(directory, options.shape().schema(), 1);
        table.create();
        time(Contender.LOOP, workload(Contender.LOOP, Job.KAFKA_TO_ICEBERG, topic, table, directory));
        table.check(topic.checksum());
        return topic.checksum();
    }

    private Destination destination(Job job, Path directory, Callable<Checksum> scan) throws Exception {
        Shape shape = options.shape();
        return switch (job) {
            case ICEBERG_TO_KAFKA -> new OutputTopic(inputs.kafka(), () -> new JsonSum(shape));
            case KAFKA_TO_KAFKA -> new OutputTopic(inputs.kafka(), TextSum::new);
            case ICEBERG_TO_SINGLESTORE, FILES_TO_SINGLESTORE ->
                new SingleStoreTable(singleStore().url(), shape.schema());
            case INFERRED_JSON -> new OutputTable(directory, shape.inferredSchema(), options.tablePartitions());
            case DEAD_LETTERS -> new TableWithLetters(table(directory), inputs.deadLetters());
            case ROUTES -> new RoutedTables(directory, shape.schema());
            case UPSERT ->
                new UpsertedTable(
                        directory,
                        shape.schema(),
                        options.messages(),
                        options.lineups().get(0).contenders().size() > 1,
                        scan);
            default -> table(directory);
        };
    }

    private OutputTable table(Path directory) {
        return new OutputTable(directory, options.shape().schema(), options.tablePartitions());
    }

    private LocalSingleStore singleStore() {
        if (singleStore == null) {
            singleStore = LocalSingleStore.startForThroughput();
        }
        return singleStore;
    }

    /** Reads the table that a contender has left, in a process of its own. */
    private Checksum scan(Contender writer, Path directory, Report scans) throws IOException {
        Input none = new Input("", Checksum.EMPTY);
        Cost cost = time(Contender.SCAN, workload(writer, Job.UPSERT, none, table(directory), directory));
        scans.add("scan of " + writer, cost, 0);
        return Checksum.load(directory.resolve(Workload.SCANNED));
    }

    private Workload workload(Contender contender, Job job, Input input, Destination destination, Path directory) {
        return new Workload(
                job,
                inputs.kafka().bootstrapServers(),
                input.location(),
                options.messages(),
                Shape.columnsOf(options.shape().schema()),
                destination.partitioning(),
                destination.address(),
                job == Job.UPSERT ? upsertInterval(contender) : Workload.COMMIT_INTERVAL,
                directory);
    }

    private Duration upsertInterval(Contender contender) {
        Duration forEachChange = contender.equals(Contender.FLINK) ? FLINK_COMMIT_INTERVAL : TIDEWATER_COMMIT_INTERVAL;
        return Objects.requireNonNullElse(
                options.commitInterval(),
                Collections.max(List.of(SHORTEST_COMMIT_INTERVAL, forEachChange.multipliedBy(options.messages()))));
    }

    private Cost time(Contender contender, Workload workload) throws IOException {
        JavaProcess.Command command = contender
                .command(home, workload)
                .flags(OPENED_PACKAGES)
                .flags("-Djava.io.tmpdir="
                        + Files.createDirectories(workload.directory().resolve("tmp")))
                .flags("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn")
                .flags(options.jvmFlags(workload.job()).stream()
                        .map(flag -> flag.replace("{name}", contender.name()))
                        .toList());
        Path log =
                Files.createDirectories(home.resolve("target/logs")).resolve(workload.job() + "-" + contender + ".log");
        Files.deleteIfExists(log);
        return Cost.of(command, log);
    }
}
