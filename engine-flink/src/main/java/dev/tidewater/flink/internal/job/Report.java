package dev.tidewater.flink.internal.job;

import dev.tidewater.RunResult;
import java.io.Serializable;
import java.util.Comparator;

/** What a run has committed, over all its recoveries. */
public record Report(Phase phase, RunResult progress) implements Serializable {
    public static final Report NONE = new Report(Phase.SUBMITTED, RunResult.NOTHING);

    /** How far a run has come. */
    public enum Phase {
        SUBMITTED,
        CLAIMED,
        ENDED
    }

    /** This report, with the work that followed it. */
    public Report followedBy(Phase next, RunResult more) {
        return new Report(next, progress.followedBy(more));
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
