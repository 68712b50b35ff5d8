package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.local.Directories;
import dev.tidewater.local.JavaProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Runs the contenders in turn over one topic, round after round, so that a drift of the machine hits them all. */
record Race(Options options, Path home, Path scratch, String servers, Topic topic) {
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

    void run(Report report) throws IOException, SQLException {
        // Otherwise the first contender would pay for a cold page cache and a cold broker.
        run(Contender.FETCH, destination("warm-up"));

        for (int round = 1; round <= options.rounds(); round++) {
            for (Contender contender : options.contenders()) {
                Destination destination = destination(contender + "-" + round);
                Cost cost = run(contender, destination);
                long bytes = contender.output() == Contender.Output.NONE ? 0 : destination.check(topic.checksum());
                report.add(contender.name(), cost, bytes);
                Directories.delete(destination.directory());
            }
        }
        report.printMedians();
    }

    private Destination destination(String name) throws IOException {
        Path directory = Files.createDirectory(scratch.resolve(name));
        return new Destination(directory, options.shape().schema(), options.tablePartitions());
    }

    private Cost run(Contender contender, Destination destination) throws IOException {
        if (contender.output() == Contender.Output.GIVEN_TABLE) {
            destination.create();
        }
        Workload workload = new Workload(
                servers,
                topic.name(),
                options.messages(),
                Shape.columnsOf(destination.schema()),
                destination.partitioning(),
                destination.directory());
        JavaProcess.Command command = contender
                .command(home)
                .flags(OPENED_PACKAGES)
                .flags("-Djava.io.tmpdir="
                        + Files.createDirectory(destination.directory().resolve("tmp")))
                .flags("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn")
                .flags(options.jvmFlags().stream()
                        .map(flag -> flag.replace("{name}", contender.name()))
                        .toList())
                .arguments(workload.toArguments());
        Path log = Files.createDirectories(home.resolve("target/logs")).resolve(contender + ".log");
        Files.deleteIfExists(log);
        return Cost.of(command, log);
    }
}
