package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.local.Directories;
import dev.tidewater.local.LocalKafka;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The program behind {@code benchmarks/run}. */
public final class Benchmarks {
    private Benchmarks() {}

    /** Takes the {@code benchmarks} folder, and then the user's arguments. */
    public static void main(String[] args) throws Exception {
        Options options;
        try {
            options = Options.parse(List.of(args).subList(1, args.length));
        } catch (IllegalArgumentException mistake) {
            System.err.printf("%s%n%n%s", mistake.getMessage(), Options.USAGE);
            System.exit(2);
            return;
        }
        run(options, Path.of(args[0]));
    }

    private static void run(Options options, Path home) throws Exception {
        // Under target, so that what a failed run leaves to be looked at goes with the next run or clean.
        Path scratch = home.resolve("target/scratch");
        Directories.delete(scratch);
        Files.createDirectories(scratch);
        Path data = Objects.requireNonNullElse(options.data(), scratch.resolve("kafka"));
        System.out.printf(
                "%d messages of shape %s, %d table partition(s), %d cores, Java %s%n",
                options.messages(),
                options.shape(),
                options.tablePartitions(),
                Workload.PARALLELISM,
                Runtime.version());
        System.out.println("Each output is checked before its result is shown.");
        try (LocalKafka kafka = LocalKafka.options()
                        .forThroughput()
                        // Or the system would still be writing out one contender's deleted topic while the next one
                        // runs.
                        .property("log.segment.delete.delay.ms", "100")
                        .start(data);
                Race race = new Race(
                        options, home, scratch, new Inputs(kafka, data, options.shape(), options.messages()))) {
            for (Suite.Lineup lineup : options.lineups()) {
                System.out.printf("%n== %s: %s ==%n%n", lineup, String.join(" ", options.jvmFlags(lineup.job())));
                race.run(lineup);
            }
        }
        Directories.delete(scratch);
    }
}
