package dev.tidewater.campaign;

import static java.util.stream.Collectors.joining;

import dev.tidewater.endtoend.EngineJvm;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The command line. */
record Options(
        long seed,
        int faults,
        List<EngineJvm> engines,
        List<Target> sinks,
        List<Kind> kinds,
        String only,
        int parallel,
        boolean sabotage) {
    static final String USAGE = """
            Usage: campaign/run [--build] [OPTION VALUE]...
              --seed N            Decides the messages, the faults and their order. Default 1
              --faults N          The least number of faults. Default 1000
              --engines A,B       Default %s
              --sinks A,B         Default %s
              --kinds A,B         Default %s
              --only ENGINE/SINK  Runs just that part of the campaign that the other options describe
              --parallel N        Pipelines at once. Default 3
              --sabotage true     Loses a row, changes one and breaks the fence, to show that the check can fail
            """.formatted(names(EngineJvm.values()), names(Target.values()), names(Kind.values()));

    /** @throws IllegalArgumentException naming the option that is wrong */
    static Options parse(String... args) {
        Map<String, String> given = new HashMap<>();
        for (int i = 0; i < args.length; i += 2) {
            if (!args[i].startsWith("--") || !USAGE.contains("  " + args[i] + " ") || i + 1 == args.length) {
                throw new IllegalArgumentException(args[i] + " is not an option with a value");
            }
            given.put(args[i], args[i + 1]);
        }
        return new Options(
                Long.parseLong(given.getOrDefault("--seed", "1")),
                Integer.parseInt(given.getOrDefault("--faults", "1000")),
                chosen(given.get("--engines"), EngineJvm.values()),
                chosen(given.get("--sinks"), Target.values()),
                chosen(given.get("--kinds"), Kind.values()),
                given.getOrDefault("--only", ""),
                Integer.parseInt(given.getOrDefault("--parallel", "3")),
                Boolean.parseBoolean(given.get("--sabotage")));
    }

    private static <T> List<T> chosen(String list, T[] all) {
        if (list == null) {
            return List.of(all);
        }
        return Stream.of(list.split(","))
                .distinct()
                .map(name -> Stream.of(all)
                        .filter(one -> one.toString().equals(name))
                        .findAny()
                        .orElseThrow(() -> new IllegalArgumentException(name + " is none of " + names(all))))
                .toList();
    }

    private static String names(Object[] all) {
        return Stream.of(all).map(Object::toString).collect(joining(","));
    }
}
