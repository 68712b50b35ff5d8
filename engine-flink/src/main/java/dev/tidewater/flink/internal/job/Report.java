package dev.tidewater.flink.internal.job;

import dev.tidewater.Counter;
import dev.tidewater.RunResult;
import java.io.Serializable;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.OptionalLong;

/** What a run has committed, over all its recoveries. */
public record Report(Phase phase, RunResult progress) implements Serializable {
    public static final Report NONE =
            new Report(Phase.SUBMITTED, new RunResult(Map.of(), Map.of(), 0, OptionalLong.empty()));

    /** How far a run has come. */
    public enum Phase {
        SUBMITTED,
        CLAIMED,
        ENDED
    }

    /** This report, with the work that followed it. */
    public Report followedBy(Phase next, RunResult more) {
        Map<Counter, Long> counts = new EnumMap<>(Counter.class);
        for (Counter counter : Counter.values()) {
            counts.put(counter, progress.count(counter) + more.count(counter));
        }
        long commits = progress.commits() + more.commits();
        return new Report(next, new RunResult(counts, more.positions(), commits, more.snapshotId()));
    }

    /** Reports travel by several ways, so they may arrive out of order. */
    Report orLater(Report other) {
        int order = Comparator.comparing(Report::phase)
                .thenComparingLong(report -> report.progress.commits())
                .compare(this, other);
        return order > 0 ? this : other;
    }

    @Override
    public String toString() {
        return progress.toString();
    }
}
