package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.benchmarks.data.Shapes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The command line. */
record Options(
        List<Contender> contenders,
        Shape shape,
        long messages,
        int rounds,
        int tablePartitions,
        List<String> jvmFlags,
        @Nullable Path data) {

    static final String USAGE = """
            Usage: benchmarks/run [--build] SUITE [options]
                   benchmarks/run [--build] jmh [JMH's arguments, such as: decode -p shape=nested,wide]

              --build               build again, after a change to the source
              SUITE                 one of %s
              --only A,B            these contenders, in this order; ratios are to the first
              --shape NAME          one of %s (default: events)
              --messages N          default: 10000000, and fewer for wide and large
              --rounds N            default: 3
              --table-partitions N  buckets of user_id, such as 30 or 1000 (default: 1, unpartitioned)
              --heap SIZE           every contender's largest heap (default: 4g, and 12g above 100 table partitions)
              --jvm-flag FLAG       one more flag for every contender; repeatable; {name} becomes the contender's
              --data DIR            keep the broker's data there, and reuse the messages that it holds
            """.formatted(Suite.ALL, Shapes.all());

    /** Throws {@link IllegalArgumentException} for a mistake, naming it. */
    static Options parse(List<String> arguments) {
        Iterator<String> words = arguments.iterator();
        Suite suite = choose("suite", valueOf("SUITE", words), Suite.ALL);
        List<Contender> contenders = suite.contenders();
        Shape shape = Shapes.all().get(0);
        long messages = 0;
        int rounds = 3;
        int tablePartitions = 1;
        String heap = null;
        List<String> extraFlags = new ArrayList<>();
        Path data = null;
        while (words.hasNext()) {
            String option = words.next();
            switch (option) {
                case "--only" ->
                    contenders = Arrays.stream(valueOf(option, words).split(",", -1))
                            .distinct()
                            .map(name -> choose("contender", name, suite.contenders()))
                            .toList();
                case "--shape" -> shape = choose("shape", valueOf(option, words), Shapes.all());
                case "--messages" -> messages = countOf(option, words);
                case "--rounds" -> rounds = countOf(option, words);
                case "--table-partitions" -> tablePartitions = countOf(option, words);
                case "--heap" -> heap = valueOf(option, words);
                case "--jvm-flag" -> extraFlags.add(valueOf(option, words));
                case "--data" -> data = Path.of(valueOf(option, words));
                default -> throw new IllegalArgumentException("Unknown option " + option);
            }
        }
        if (heap == null) {
            // With a thousand open files, the peers would spend much of their time collecting a small heap.
            heap = tablePartitions > 100 ? "12g" : "4g";
        }
        List<String> flags = new ArrayList<>(List.of("-XX:+UseParallelGC", "-Xmx" + heap));
        flags.addAll(extraFlags);
        return new Options(
                contenders,
                shape,
                messages > 0 ? messages : shape.defaultMessages(),
                rounds,
                tablePartitions,
                flags,
                data);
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

    private static <T> T choose(String kind, String name, List<T> choices) {
        return choices.stream()
                .filter(choice -> choice.toString().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("Unknown %s '%s'. Choose from %s".formatted(kind, name, choices)));
    }
}
