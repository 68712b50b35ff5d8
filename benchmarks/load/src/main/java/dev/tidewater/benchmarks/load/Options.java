package dev.tidewater.benchmarks.load;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A command line of names, each followed by a number above zero. */
record Options(Map<String, Integer> given) {
    static Options parse(String[] arguments, String... known) {
        Map<String, Integer> given = new HashMap<>();
        for (int i = 0; i < arguments.length; i += 2) {
            if (!List.of(known).contains(arguments[i])) {
                throw new IllegalArgumentException(arguments[i] + " is not among " + List.of(known));
            }
            if (i + 1 == arguments.length || !arguments[i + 1].matches("[1-9]\\d{0,8}")) {
                throw new IllegalArgumentException(arguments[i] + " needs a whole number above zero");
            }
            given.put(arguments[i], Integer.parseInt(arguments[i + 1]));
        }
        return new Options(given);
    }

    int number(String name, int otherwise) {
        return given.getOrDefault(name, otherwise);
    }
}
