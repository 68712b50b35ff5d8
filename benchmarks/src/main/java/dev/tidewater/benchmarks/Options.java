package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.Suite.Lineup;
import dev.tidewater.benchmarks.contender.Job;
import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.benchmarks.data.Shapes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The command line.
 *
 * @param keys how many an upsert has
 * @param commitInterval that of an upsert, if it was chosen
 * @param heap the largest heap, if it was chosen
 */
record Options(
        List<Lineup> lineups,
        Shape shape,
        long messages,
        long keys,
        @Nullable Duration commitInterval,
        int rounds,
        int tablePartitions,
        @Nullable String heap,
        List<String> extraFlags,
        @Nullable Path data,
        boolean inputsOnly) {

    private static final int CHANGES_FOR_EACH_KEY = 5;

    static final String USAGE =
            """
            Usage: benchmarks/run [--build] SUITE [options]
                   benchmarks/run [--build] jmh [JMH's arguments, such as: decode -p shape=nested,wide]

              --build               build again, after a change to the source
              SUITE                 one of %s
              --only A,B            these contenders, in this order; ratios are to the first
              --jobs A,B            these jobs; directions has csv-to-iceberg, json-to-iceberg, iceberg-to-kafka
                                    and kafka-to-kafka; formats has avro-to-iceberg, protobuf-to-iceberg,
                                    inferred-json, dead-letters and routes
              --shape NAME          one of %s
                                    (default: events, and compact in singlestore and upsert); some suites take fewer
              --messages N          default: 10000000, fewer for wide and large, %d in directions, and %d in
                                    singlestore and formats
              --keys N              in upsert (default: a fifth of the messages)
              --commit-every MS     in upsert (default: for each contender, what gives it over ten commits)
              --rounds N            default: 3
              --table-partitions N  buckets of user_id, such as 30 or 1000 (default: 1, unpartitioned)
              --heap SIZE           every contender's largest heap (default: 4g, 1g in routes, 12g above 100 table partitions)
              --jvm-flag FLAG       one more flag for every contender; repeatable; {name} becomes the contender's
              --data DIR            keep the input topics, files and tables there, and reuse those that it holds
              --inputs-only         make the inputs for --data, and run nothing
            """.formatted(Suite.ALL, Shapes.all(), Suite.DIRECTIONS_MESSAGES, Suite.MEDIUM_MESSAGES);

    /** Throws {@link IllegalArgumentException} for a mistake, naming it. */
    static Options parse(List<String> arguments) {
        Iterator<String> words = arguments.iterator();
        Suite suite = choose("suite", valueOf("SUITE", words), Suite.ALL);
        List<Contender> only = null;
        List<Lineup> lineups = suite.lineups();
        Shape shape = suite.shapes().get(0);
        long messages = 0;
        long keys = 0;
        Duration commitInterval = null;
        boolean inputsOnly = false;
        int rounds = 3;
        int tablePartitions = 1;
        String heap = null;
        List<String> extraFlags = new ArrayList<>();
        Path data = null;
        while (words.hasNext()) {
            String option = words.next();
            switch (option) {
                case "--only" -> only = chooseSome("contender", valueOf(option, words), suite.contenders());
                case "--jobs" -> lineups = chooseSome("job", valueOf(option, words), suite.lineups());
                case "--shape" -> shape = choose("shape", valueOf(option, words), suite.shapes());
                case "--messages" -> messages = countOf(option, words);
                case "--keys" -> keys = countOf(option, words);
                case "--commit-every" -> commitInterval = Duration.ofMillis(countOf(option, words));
                case "--inputs-only" -> inputsOnly = true;
                case "--rounds" -> rounds = countOf(option, words);
                case "--table-partitions" -> tablePartitions = countOf(option, words);
                case "--heap" -> heap = valueOf(option, words);
                case "--jvm-flag" -> extraFlags.add(valueOf(option, words));
                case "--data" -> data = Path.of(valueOf(option, words));
                default -> throw new IllegalArgumentException("Unknown option " + option);
            }
        }
        messages = messages > 0 ? messages : Math.min(shape.defaultMessages(), suite.mostMessages());
        long fewestKeys = Math.min(Inputs.PARTS, messages);
        keys = keys > 0 ? keys : Math.max(fewestKeys, messages / CHANGES_FOR_EACH_KEY);
        if (keys < fewestKeys || keys > messages) {
            throw new IllegalArgumentException(
                    "--keys takes a number from %d to that of --messages, %d".formatted(fewestKeys, messages));
        }
        if (tablePartitions > 1
                && !lineups.stream().allMatch(lineup -> lineup.job().takesPartitions())) {
            throw new IllegalArgumentException("--table-partitions does not apply to all of " + lineups);
        }
        return new Options(
                only == null ? lineups : narrow(lineups, only),
                shape,
                messages,
                keys,
                commitInterval,
                rounds,
                tablePartitions,
                heap,
                extraFlags,
                data,
                inputsOnly);
    }

    /** The flags of every contender in a job. */
    List<String> jvmFlags(Job job) {
        // With a thousand open files, the peers would spend much of their time collecting a small heap.
        String usualHeap = job == Job.ROUTES ? "1g" : tablePartitions > 100 ? "12g" : "4g";
        List<String> flags =
                new ArrayList<>(List.of("-XX:+UseParallelGC", "-Xmx" + Objects.requireNonNullElse(heap, usualHeap)));
        flags.addAll(extraFlags);
        return flags;
    }

    private static List<Lineup> narrow(List<Lineup> lineups, List<Contender> only) {
        List<Lineup> left = lineups.stream()
                .map(lineup -> lineup.only(only))
                .filter(lineup -> !lineup.contenders().isEmpty())
                .toList();
        if (left.isEmpty()) {
            throw new IllegalArgumentException("None of %s runs any of %s".formatted(only, lineups));
        }
        return left;
    }

    private static String valueOf(String option, Iterator<String> words) {
        if (!words.hasNext()) {
            throw new IllegalArgumentException(option + " needs a value");
        }
        return words.next();
    }

    private static int countOf(String option, Iterator<String> words) {
        String value = valueOf(option, words);
        if (!value.matches("[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException(option + " takes a number from 1 to 999999999, not '" + value + "'");
        }
        return Integer.parseInt(value);
    }

    private static <T> List<T> chooseSome(String kind, String names, List<T> choices) {
        return Arrays.stream(names.split(",", -1))
                .distinct()
                .map(name -> choose(kind, name, choices))
                .toList();
    }

    private static <T> T choose(String kind, String name, List<T> choices) {
        return choices.stream()
                .filter(choice -> choice.toString().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("Unknown %s '%s'. Choose from %s".formatted(kind, name, choices)));
    }
}
