package dev.tidewater.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The command line.
 *
 * @param only the contenders to run, or none for each race's usual ones
 * @param rate the messages a second of {@code freshness}, or 0 for half of the top rate
 */
record Options(
        Command command,
        Race main,
        List<Race> races,
        List<String> only,
        int rounds,
        int rate,
        int seconds,
        List<String> extraFlags,
        @Nullable Path data,
        @Nullable Path results,
        @Nullable Path chart) {

    enum Command {
        RACE,
        INPUTS,
        LIST,
        RANK,
        CHART,
        FRESHNESS
    }

    static final String USAGE = """
            Usage: benchmarks/run [--build] COMMAND [options]

              RACES             run and rank these races and groups, such as: all, or main,shapes,upsert
              list [RACES]      show the races, their groups and their contenders
              inputs [RACES]    make their inputs for --data, and run nothing
              rank [RACES]      rank the stored results, and run nothing
              chart [RACES]     draw the stored results
              freshness         time messages from produce to readable, with 1 s commits
              jmh [ARGUMENTS]   the write path by stages, such as: jmh decode -p shape=nested,wide

              --build           build again, after a change to the source
              --skip RACES      leave these out
              --only A,B        run just these contenders; tidewater stands for all of its interfaces
              --peers A,B       run Tidewater and these peers, such as flink,spark,connect,loop,fetch
              --scale X         multiply the sizes, down to 1,000 messages (default: 1)
              --rounds N        default: 1; the ranking takes the median
              --results FILE    append to this CSV, and rank with its times (default: benchmarks/target/results.csv)
              --data DIR        keep the input topics, files and tables there, and reuse those that it holds
              --jvm-flag FLAG   one more flag for every contender; repeatable; {name} becomes the run's
              --chart FILE      in chart (default: docs/performance.svg)
              --rate N          in freshness, messages a second (default: half of Tidewater's rate in the race main)
              --seconds N       in freshness, how long to measure after the warm-up (default: 30)
            """;

    /** Throws {@link IllegalArgumentException} for a mistake, naming it. */
    static Options parse(List<String> arguments) {
        Iterator<String> words = arguments.iterator();
        String first = valueOf("COMMAND", words);
        Command command = switch (first) {
            case "inputs" -> Command.INPUTS;
            case "list" -> Command.LIST;
            case "rank" -> Command.RANK;
            case "chart" -> Command.CHART;
            case "freshness" -> Command.FRESHNESS;
            default -> Command.RACE;
        };
        String chosen = command == Command.RACE ? first : "all";
        if (command != Command.RACE && arguments.size() > 1 && !arguments.get(1).startsWith("-")) {
            chosen = words.next();
        }
        List<String> skipped = List.of();
        List<String> only = List.of();
        double scale = 1;
        int rounds = 1;
        int rate = 0;
        int seconds = 30;
        List<String> extraFlags = new ArrayList<>();
        Path data = null;
        Path results = null;
        Path chart = null;
        while (words.hasNext()) {
            String option = words.next();
            switch (option) {
                case "--skip" -> skipped = split(valueOf(option, words));
                case "--only" -> only = split(valueOf(option, words));
                case "--peers" -> only = split(Contender.TIDEWATER + "," + valueOf(option, words));
                case "--scale" -> scale = factorOf(option, words);
                case "--rounds" -> rounds = countOf(option, words);
                case "--rate" -> rate = countOf(option, words);
                case "--seconds" -> seconds = countOf(option, words);
                case "--jvm-flag" -> extraFlags.add(valueOf(option, words));
                case "--data" -> data = Path.of(valueOf(option, words));
                case "--results" -> results = Path.of(valueOf(option, words));
                case "--chart" -> chart = Path.of(valueOf(option, words));
                default -> throw new IllegalArgumentException("Unknown option " + option);
            }
        }
        List<Race> all = Races.all(scale);
        List<Race> races = new ArrayList<>(select(all, split(chosen)));
        races.removeAll(select(all, skipped));
        requireKnown(
                "contender",
                only,
                all.stream()
                        .flatMap(Race::allEntries)
                        .map(entry -> entry.contender().name()));
        Options options =
                new Options(command, all.get(0), races, only, rounds, rate, seconds, extraFlags, data, results, chart);
        if (races.stream().allMatch(race -> options.entriesOf(race).isEmpty())) {
            throw new IllegalArgumentException("Nothing is left to run of " + chosen);
        }
        return options;
    }

    List<Entry> entriesOf(Race race) {
        return (only.isEmpty() ? race.usualEntries() : race.allEntries())
                .filter(entry -> runs(entry.contender()))
                .toList();
    }

    boolean runs(Contender contender) {
        return only.isEmpty()
                || only.contains(contender.name())
                || (contender.isOurs() && only.contains(Contender.TIDEWATER.name()));
    }

    private static List<Race> select(List<Race> all, List<String> names) {
        requireKnown("race", names, all.stream().flatMap(Options::namesOf));
        return all.stream()
                .filter(race -> namesOf(race).anyMatch(names::contains))
                .toList();
    }

    private static Stream<String> namesOf(Race race) {
        return Stream.of(race.group().equals(Races.LONG) ? Races.LONG : "all", race.group(), race.name());
    }

    private static void requireKnown(String kind, List<String> names, Stream<String> known) {
        List<String> choices = known.distinct().toList();
        for (String name : names) {
            if (!choices.contains(name)) {
                throw new IllegalArgumentException("Unknown %s '%s'. Choose from %s".formatted(kind, name, choices));
            }
        }
    }

    private static List<String> split(String names) {
        return List.of(names.split(",", -1));
    }

    private static String valueOf(String option, Iterator<String> words) {
        if (!words.hasNext()) {
            throw new IllegalArgumentException(option + " needs a value");
        }
        return words.next();
    }

    private static double factorOf(String option, Iterator<String> words) {
        String value = valueOf(option, words);
        if (!value.matches("[0-9]{1,2}(\\.[0-9]+)?")) {
            throw new IllegalArgumentException(option + " takes a number below 100, such as 0.5, not '" + value + "'");
        }
        return Double.parseDouble(value);
    }

    private static int countOf(String option, Iterator<String> words) {
        String value = valueOf(option, words);
        if (!value.matches("[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException(option + " takes a number from 1 to 999999999, not '" + value + "'");
        }
        return Integer.parseInt(value);
    }
}
