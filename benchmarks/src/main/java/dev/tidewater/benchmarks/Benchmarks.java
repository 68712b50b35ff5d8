package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.local.Directories;
import dev.tidewater.local.LocalKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/** The program behind {@code benchmarks/run}. */
public final class Benchmarks {
    private final Options options;
    private final Path home;
    private final Results results;
    private final String session = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    private final List<String> failures = new ArrayList<>();

    private Benchmarks(Options options, Path home) throws IOException {
        this.options = options;
        this.home = home;
        this.results = new Results(Objects.requireNonNullElse(options.results(), home.resolve("target/results.csv")));
    }

    /** Takes the {@code benchmarks} folder, and then the user's arguments. Exits with 1 if any run failed. */
    public static void main(String[] args) throws Exception {
        Benchmarks benchmarks;
        try {
            benchmarks = new Benchmarks(Options.parse(List.of(args).subList(1, args.length)), Path.of(args[0]));
        } catch (IllegalArgumentException mistake) {
            System.err.printf("%s%n%n%s", mistake.getMessage(), Options.USAGE);
            System.exit(2);
            return;
        }
        benchmarks.run();
        benchmarks.failures.forEach(failure -> System.out.println("FAILED: " + failure));
        System.exit(benchmarks.failures.isEmpty() ? 0 : 1);
    }

    private void run() throws Exception {
        switch (options.command()) {
            case LIST -> options.races().forEach(this::describe);
            case RANK -> printRanking();
            case CHART -> {
                Path file = Objects.requireNonNullElse(options.chart(), home.resolveSibling("docs/performance.svg"));
                Files.writeString(file, Chart.draw(options.main(), results, Ranking.of(options.races(), results)));
                System.out.println("Drew " + file);
            }
            default -> runWithBroker();
        }
    }

    private void describe(Race race) {
        List<Contender> contenders =
                options.entriesOf(race).stream().map(Entry::contender).toList();
        System.out.printf(
                "%-11s %-17s %-64s %s%n", race.group(), race.name(), race.ours().work(), contenders);
    }

    private void runWithBroker() throws Exception {
        // Under target, so that what a failed run leaves to be looked at goes with the next run or clean.
        Path scratch = home.resolve("target/scratch");
        Directories.delete(scratch);
        Files.createDirectories(scratch);
        Path data = Objects.requireNonNullElse(options.data(), scratch.resolve("kafka"));
        System.out.printf(
                "%d cores, Java %s. Each output is checked before its result is shown.%n",
                Workload.PARALLELISM, Runtime.version());
        try (LocalKafka kafka = LocalKafka.options()
                        .forThroughput()
                        // Or the system would still be writing out one contender's deleted topic while the next one
                        // runs.
                        .property("log.segment.delete.delay.ms", "100")
                        .start(data);
                Runner runner = new Runner(home, scratch, kafka, data, options.extraFlags())) {
            switch (options.command()) {
                case INPUTS -> makeInputs(runner);
                case FRESHNESS -> measureFreshness(runner, kafka);
                default -> race(runner);
            }
        }
        if (failures.isEmpty()) {
            Directories.delete(scratch);
        }
    }

    private void makeInputs(Runner runner) throws Exception {
        for (Race race : options.races()) {
            describe(race);
            for (Entry entry : options.entriesOf(race)) {
                runner.prepare(entry.work());
            }
        }
    }

    /** A race's contenders take turns, round after round, so that a drift of the machine hits them all. */
    private void race(Runner runner) {
        Set<String> taken = new HashSet<>();
        for (Race race : options.races()) {
            List<Entry> entries = options.entriesOf(race).stream()
                    .filter(entry -> taken.add(entry.key()))
                    .toList();
            for (int round = 0; round < options.rounds(); round++) {
                entries.forEach(entry -> time(runner, race, entry));
            }
        }
        printRanking();
    }

    /** A failure is noted, and the other races go on. */
    private void time(Runner runner, Race race, Entry entry) {
        try {
            long start = System.nanoTime();
            runner.warmBroker(entry.work());
            Runner.Outcome outcome = runner.run(entry);
            Cost cost = outcome.cost();
            results.add(session, entry, cost, outcome.writtenBytes());
            System.out.printf(
                    Locale.ROOT,
                    "%-17s %-15s %7.2f s wall %7.2f s CPU %6.0f MB resident %7.1f MB written (+%.1f s to prepare and check)%s%n",
                    race.name(),
                    entry.contender(),
                    cost.wallSeconds(),
                    cost.cpuSeconds(),
                    cost.peakResidentBytes() / 1e6,
                    outcome.writtenBytes() / 1e6,
                    (System.nanoTime() - start) / 1e9 - cost.wallSeconds(),
                    entry.work().toString().equals(race.ours().work().toString())
                            ? ""
                            : " for comparison: " + entry.work());
        } catch (Exception failure) {
            failures.add(entry.contender() + " in " + race.name());
            failure.printStackTrace(System.out);
        }
    }

    private void printRanking() {
        System.out.printf("%n%s", Ranking.of(options.races(), results).table(session));
    }

    private void measureFreshness(Runner runner, LocalKafka kafka) throws Exception {
        Entry main = options.main().ours();
        long rate = options.rate();
        if (rate == 0) {
            if (results.latest(main).isEmpty()) {
                time(runner, options.main(), main);
            }
            Results.Time top = results.latest(main).orElseThrow();
            rate = Math.round(main.work().messages() / top.seconds() / 2);
            System.out.printf(
                    "The top rate is %d a second: the race main at %s, start-up included.%n", 2 * rate, top.session());
        }
        Freshness freshness = new Freshness(runner, kafka, main.work().shape(), rate, options.seconds());
        for (Contender contender : List.of(Contender.TIDEWATER, Contender.FLINK)) {
            if (options.runs(contender)) {
                System.out.printf("%-10s %s%n", contender, freshness.measure(contender));
            }
        }
    }
}
