package dev.tidewater.internal.side;

import dev.tidewater.column.Batch;
import dev.tidewater.spi.Staged;
import java.util.Map;

/** Counts a task's records before any step sees them, which tells a source that has lost some from a changed rule. */
public final class Tally {
    private final Map<String, Long> openEnds;
    private long all;
    private long repeated;

    /**
     * Counts, which add up over tasks. They travel among the output.
     *
     * @param repeated of the records that lie within the {@link OpenCommit}
     */
    public record Records(long all, long repeated) implements Staged {
        @Override
        public long bytes() {
            return 0;
        }
    }

    public Tally(Anchor anchor) {
        openEnds = OpenCommit.endsIn(anchor.position().source());
    }

    public void add(Batch read) {
        all += read.size();
        Long end = openEnds.get(read.split());
        if (end != null) {
            for (int row = 0; row < read.size(); row++) {
                repeated += read.offsets().get(row) < end ? 1 : 0;
            }
        }
    }

    /** Adds a record that could not be decoded. */
    public void add(String split, long offset) {
        all++;
        repeated += offset < openEnds.getOrDefault(split, Long.MIN_VALUE) ? 1 : 0;
    }

    /** Returns the counts since the last call. */
    public Records flush() {
        Records records = new Records(all, repeated);
        all = 0;
        repeated = 0;
        return records;
    }
}
