package dev.tidewater.benchmarks;

import java.util.List;
import java.util.stream.Stream;

/** Tidewater on some work, and what its wall time is compared with. */
record Race(String group, String name, Entry ours, List<Goal> goals) {
    /** In place of a target, for a ratio that is only reported. */
    static final double NO_TARGET = Double.NaN;

    /** Which way a ratio is taken. */
    enum Kind {
        /** The rival's time over ours, which should reach the target. */
        FASTER,
        /** Our time over the rival's, which should stay within the target. */
        LONGER
    }

    /**
     * A ratio to the fastest of some rivals.
     *
     * @param onRequest rivals that have been slower than the usual ones, and run only when they are named
     */
    record Goal(Kind kind, double target, List<Entry> usual, List<Entry> onRequest) {
        Stream<Entry> rivals() {
            return Stream.concat(usual.stream(), onRequest.stream());
        }

        Goal orOnRequest(Contender... others) {
            return new Goal(
                    kind,
                    target,
                    usual,
                    Stream.of(others).map(usual.get(0).work()::by).toList());
        }
    }

    Stream<Entry> usualEntries() {
        return Stream.concat(Stream.of(ours), goals.stream().flatMap(goal -> goal.usual.stream()));
    }

    Stream<Entry> allEntries() {
        return Stream.concat(Stream.of(ours), goals.stream().flatMap(Goal::rivals));
    }
}
