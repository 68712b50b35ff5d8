package dev.tidewater;

import dev.tidewater.spi.Position;
import dev.tidewater.spi.SourcePosition;
import java.io.Serializable;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What one run has committed. */
public final class RunResult implements Serializable {
    private static final long serialVersionUID = 1L;

    // Every commit is logged, and a pipeline may have thousands of splits.
    private static final int MOST_SPLITS_SHOWN = 32;
    private static final SourcePosition NOWHERE = new SourcePosition(Map.of(), Map.of());

    /** The result of a run that has not claimed yet. */
    public static final RunResult NOTHING = new RunResult(Map.of(), 0, null, OptionalLong.empty(), null);

    private final Map<Counter, Long> counts;
    private final long commits;
    private final @Nullable Position stored;
    private final @Nullable Long snapshotId;
    private final @Nullable Instant committedAt;

    /** For engines; the accessors describe the arguments. */
    public RunResult(
            Map<Counter, Long> counts,
            long commits,
            @Nullable Position stored,
            OptionalLong snapshotId,
            @Nullable Instant committedAt) {
        this.counts = Map.copyOf(counts);
        this.commits = commits;
        this.stored = stored;
        this.snapshotId = snapshotId.isPresent() ? snapshotId.getAsLong() : null;
        this.committedAt = committedAt;
    }

    /** This work and what followed it, added up, at the later position. */
    public RunResult followedBy(RunResult more) {
        Map<Counter, Long> sums = new EnumMap<>(Counter.class);
        for (Counter counter : Counter.values()) {
            sums.put(counter, count(counter) + more.count(counter));
        }
        RunResult last = more.stored == null ? this : more;
        return new RunResult(
                sums,
                commits + more.commits,
                last.stored,
                last.snapshotId(),
                more.committedAt == null ? committedAt : more.committedAt);
    }

    /** The same position, with other figures. It is for engines. */
    public RunResult withCounts(Map<Counter, Long> newCounts, long newCommits) {
        return new RunResult(newCounts, newCommits, stored, snapshotId(), committedAt);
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
        return source().offsets();
    }

    /** Those offsets, with the identity of their source. */
    public SourcePosition source() {
        return stored == null ? NOWHERE : stored.source();
    }

    /** The id under which the run owns the position; empty before its claim. */
    public Optional<String> runId() {
        return Optional.ofNullable(stored).map(Position::owner);
    }

    /** When the last commit was made, by the coordinator's clock. */
    public Optional<Instant> committedAt() {
        return Optional.ofNullable(committedAt);
    }

    /**
     * The time before which every message is in the destination, by Kafka's timestamps, provided that they rise within
     * each partition. Empty where the source has no times, or each task commits for itself.
     */
    public Optional<Instant> completeThrough() {
        return source().completeThrough();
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
                positions().size() <= MOST_SPLITS_SHOWN
                        ? positions()
                        : String.format(
                                Locale.ROOT, "of %,d splits", positions().size()),
                snapshotId == null ? "" : "; snapshot " + snapshotId);
    }
}
