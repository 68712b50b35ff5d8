package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Finds a bookmark in a table's line of snapshots, or says why it is not there. */
record ChangeHistory(Table table, TableName name) {
    static final String KEEP_LONGER = " Keep snapshots for longer than the pipeline may be stopped.";
    static final String HOW_TO_RESET = " To start afresh, empty the destination and run under a new pipeline name.";

    /** The snapshots that have not been read to their end, oldest first. */
    Deque<Snapshot> unread(Bookmark at, @Nullable Snapshot head) {
        Deque<Snapshot> line = new ArrayDeque<>();
        Snapshot snapshot = head;
        while (snapshot != null && snapshot.sequenceNumber() > at.sequence()) {
            line.addFirst(snapshot);
            snapshot = snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
        }
        if (snapshot != null && snapshot.sequenceNumber() == at.sequence()) {
            if (!at.isFinished()) {
                line.addFirst(snapshot);
                return line;
            }
            if (at.isAfter(snapshot.snapshotId())) {
                return line;
            }
        }
        if (at.equals(Bookmark.NOTHING) || (at.isUnread() && !line.isEmpty())) {
            return line;
        }
        Long expired = snapshot == null && !line.isEmpty() ? line.getFirst().parentId() : null;
        if (expired == null) {
            throw leftBehind(at);
        }
        if (!at.isAfter(expired)) {
            throw new PipelineException(stands(at) + ", and snapshot " + expired + " has expired, so the changes before"
                    + " snapshot " + line.getFirst().snapshotId() + " can no longer be read." + KEEP_LONGER
                    + HOW_TO_RESET);
        }
        return line;
    }

    private PipelineException leftBehind(Bookmark at) {
        return new PipelineException(stands(at) + ", which is not an ancestor of the state to be read. The table was"
                + " rolled back or replaced, or this is another branch, so the destination may hold rows that the table"
                + " does not." + HOW_TO_RESET);
    }

    private String stands(Bookmark at) {
        String which = "the expired snapshot with sequence number " + at.sequence();
        for (Snapshot snapshot : table.snapshots()) {
            if (snapshot.sequenceNumber() == at.sequence()) {
                which = "snapshot " + snapshot.snapshotId();
            }
        }
        return "The pipeline stands " + (at.isFinished() ? "after " : "in ") + which + " of table " + name;
    }
}
