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
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Runs the contenders in turn over one input, round after round, so that a drift of the machine hits them all. */
record Race(Options options, Path home, Path scratch, Inputs inputs) {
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

    void run(Suite.Lineup lineup, Report report) throws Exception {
        Job job = lineup.job();
        Input input = prepare(job);
        for (int round = 1; round <= options.rounds(); round++) {
            for (Contender contender : lineup.contenders()) {
                Path directory = Files.createDirectory(scratch.resolve(job + "-" + contender + "-" + round));
                Destination destination = destination(job, directory);
                if (job.writesTopic() || contender.output() == Contender.Output.GIVEN_TABLE) {
                    destination.create();
                }
                Cost cost = run(contender, job, input, destination, directory);
                long bytes = contender.output() == Contender.Output.NONE ? 0 : destination.check(input.checksum());
                report.add(contender.name(), cost, bytes);
                destination.delete();
                Directories.delete(directory);
            }
        }
        report.printMedians();
    }

    private Input prepare(Job job) throws Exception {
        return switch (job) {
            case KAFKA_TO_ICEBERG -> warmUp(inputs.topic());
            case CSV_TO_ICEBERG -> inputs.csvFiles();
            case JSON_TO_ICEBERG -> inputs.jsonFiles();
            case ICEBERG_TO_KAFKA -> inputs.folder("table", this::fillTable);
            case KAFKA_TO_KAFKA -> warmUp(inputs.topicAsText());
        };
    }

    /** Otherwise the first contender would pay for a cold page cache and a cold broker. */
    private Input warmUp(Input topic) throws IOException {
        Path directory = Files.createTempDirectory(scratch, "warm-up-");
        run(Contender.FETCH, Job.KAFKA_TO_ICEBERG, topic, destination(Job.KAFKA_TO_ICEBERG, directory), directory);
        return topic;
    }

    /** With Iceberg's own writer, so that the files are not laid out to suit Tidewater. */
    private Checksum fillTable(Path directory) throws Exception {
        Input topic = inputs.topic();
        OutputTable table = new OutputTable(directory, options.shape().schema(), 1);
        table.create();
        run(Contender.LOOP, Job.KAFKA_TO_ICEBERG, topic, table, directory);
        table.check(topic.checksum());
        return topic.checksum();
    }

    private Destination destination(Job job, Path directory) {
        return switch (job) {
            case ICEBERG_TO_KAFKA -> new OutputTopic(inputs.kafka(), () -> new JsonSum(options.shape()));
            case KAFKA_TO_KAFKA -> new OutputTopic(inputs.kafka(), TextSum::new);
            default -> new OutputTable(directory, options.shape().schema(), options.tablePartitions());
        };
    }

    private Cost run(Contender contender, Job job, Input input, Destination destination, Path directory)
            throws IOException {
        Workload workload = new Workload(
                job,
                inputs.kafka().bootstrapServers(),
                input.location(),
                options.messages(),
                Shape.columnsOf(options.shape().schema()),
                destination instanceof OutputTable table ? table.partitioning() : "",
                destination instanceof OutputTopic topic ? topic.name() : "",
                directory);
        JavaProcess.Command command = contender
                .command(home)
                .flags(OPENED_PACKAGES)
                .flags("-Djava.io.tmpdir=" + Files.createDirectory(directory.resolve("tmp")))
                .flags("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn")
                .flags(options.jvmFlags().stream()
                        .map(flag -> flag.replace("{name}", contender.name()))
                        .toList())
                .arguments(workload.toArguments());
        Path log = Files.createDirectories(home.resolve("target/logs")).resolve(job + "-" + contender + ".log");
        Files.deleteIfExists(log);
        return Cost.of(command, log);
    }
}
