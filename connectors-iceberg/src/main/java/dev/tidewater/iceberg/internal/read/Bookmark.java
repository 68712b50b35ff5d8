package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import org.apache.iceberg.Snapshot;

/**
 * An offset in a table's changes. Its upper bits are a snapshot's sequence number, which rises along every branch and is
 * never used twice. The rest counts the snapshot's rows or its changes, or says that the snapshot is finished.
 */
record Bookmark(long offset) {
    /** Before the first snapshot of a table that has none. */
    static final Bookmark NOTHING = new Bookmark(0);

    private static final int PLACE_BITS = 36;
    private static final long SEQUENCE_LIMIT = (Long.MAX_VALUE >> PLACE_BITS) - 1;
    private static final long CHANGES = 1L << (PLACE_BITS - 1);
    // The last places hold part of the snapshot's id, by which its child is known after it has expired itself.
    private static final long FINGERPRINTS = 1L << 30;
    private static final long FINISHED = (1L << PLACE_BITS) - FINGERPRINTS;

    /** The most rows or changes that one snapshot may give. */
    static final long MOST_ROWS = FINISHED - CHANGES - 1;

    /** Before all rows that a snapshot holds. */
    static Bookmark contentsOf(Snapshot snapshot) {
        return of(snapshot.sequenceNumber(), 0);
    }

    /** Before the changes that a snapshot makes to its parent. */
    static Bookmark changesOf(Snapshot snapshot) {
        return of(snapshot.sequenceNumber(), CHANGES);
    }

    static Bookmark after(Snapshot snapshot) {
        return after(snapshot.sequenceNumber(), snapshot.snapshotId());
    }

    static Bookmark after(long sequence, long snapshotId) {
        return of(sequence, FINISHED + Math.floorMod(snapshotId, FINGERPRINTS));
    }

    long sequence() {
        return offset >> PLACE_BITS;
    }

    /** Whether no row has been read at all, so that a later snapshot's contents serve as well. */
    boolean isUnread() {
        return place() == 0;
    }

    boolean isInContents() {
        return place() < CHANGES;
    }

    boolean isFinished() {
        return place() >= FINISHED;
    }

    boolean isAfter(long snapshotId) {
        return equals(after(sequence(), snapshotId));
    }

    private long place() {
        return offset & ((1L << PLACE_BITS) - 1);
    }

    private static Bookmark of(long sequence, long place) {
        if (sequence > SEQUENCE_LIMIT) {
            throw new PipelineException(
                    "changes() follows sequence numbers up to " + SEQUENCE_LIMIT + ", and a snapshot has " + sequence);
        }
        return new Bookmark(sequence << PLACE_BITS | place);
    }
}
