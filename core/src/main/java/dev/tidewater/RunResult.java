package dev.tidewater;

import java.io.Serializable;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one run has committed. */
public final class RunResult implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Map<Counter, Long> counts;
    private final Map<String, Long> positions;
    private final long commits;
    private final @Nullable Long snapshotId;

    /** For engines; each argument is described at its accessor. */
    public RunResult(Map<Counter, Long> counts, Map<String, Long> positions, long commits, OptionalLong snapshotId) {
        this.counts = Map.copyOf(counts);
        this.positions = Collections.unmodifiableMap(new TreeMap<>(positions));
        this.commits = commits;
        this.snapshotId = snapshotId.isPresent() ? snapshotId.getAsLong() : null;
    }

    /** Records taken from the source, tombstones included. */
    public long rowsRead() {
        return count(Counter.ROWS_READ);
    }

    /** Rows that reached the sink. */
    public long rowsWritten() {
        return count(Counter.ROWS_WRITTEN);
    }

    /** Records that became no row: those filtered out, and tombstones. */
    public long rowsDropped() {
        return count(Counter.ROWS_DROPPED);
    }

    /** Bad records that were set aside. */
    public long deadLetters() {
        return count(Counter.DEAD_LETTERS);
    }

    /** The value of any counter. */
    public long count(Counter counter) {
        return counts.getOrDefault(counter, 0L);
    }

    /** The next offset to read in every split, such as {@code clicks-3}, as the sink has it stored. */
    public Map<String, Long> positions() {
        return positions;
    }

    /** How many commits moved the position. */
    public long commits() {
        return commits;
    }

    /** The snapshot that holds {@link #positions()} and every row before them, if the sink has snapshots. */
    public OptionalLong snapshotId() {
        return snapshotId == null ? OptionalLong.empty() : OptionalLong.of(snapshotId);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%,d rows read, %,d written and %,d dropped, %sin %,d %s; next offsets %s%s",
                rowsRead(),
                rowsWritten(),
                rowsDropped(),
                deadLetters() == 0 ? "" : String.format(Locale.ROOT, "%,d set aside, ", deadLetters()),
                commits,
                commits == 1 ? "commit" : "commits",
                positions,
                snapshotId == null ? "" : "; snapshot " + snapshotId);
    }
}
