package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** A table's line of snapshots, and what keeps a reader from following it. */
record History(Table table, TableName name) {
    /** The snapshots after one, up to and including another, oldest first. The first itself may have expired. */
    List<Snapshot> between(long after, @Nullable Snapshot last) {
        Deque<Snapshot> line = new ArrayDeque<>();
        Snapshot snapshot = last;
        while (snapshot != null && snapshot.snapshotId() != after) {
            line.addFirst(snapshot);
            Long parent = snapshot.parentId();
            if (parent != null && parent == after) {
                return List.copyOf(line);
            }
            snapshot = parent == null ? null : table.snapshot(parent);
        }
        if (snapshot == null) {
            throw unreachable(after, line);
        }
        return List.copyOf(line);
    }

    /** A snapshot's sequence number or, if it has expired, one below its children's. Refuses an unknown snapshot. */
    long sequenceToStreamAfter(long snapshotId) {
        Snapshot known = table.snapshot(snapshotId);
        if (known != null) {
            return known.sequenceNumber();
        }
        return StreamSupport.stream(table.snapshots().spliterator(), false)
                .filter(snapshot -> Objects.equals(snapshot.parentId(), snapshotId))
                .mapToLong(child -> Math.max(0, child.sequenceNumber() - 1))
                .min()
                .orElseThrow(() -> new PipelineException("Table " + name + " has no snapshot " + snapshotId
                        + " to stream after: it has expired, or never existed"));
    }

    /** Refuses a snapshot whose effect on the rows is more than an append. */
    void requireAppendsOnly(List<Snapshot> snapshots) {
        for (Snapshot snapshot : snapshots) {
            String operation = snapshot.operation();
            if (!DataOperations.APPEND.equals(operation)
                    && !DataOperations.REPLACE.equals(operation)
                    && changesFiles(snapshot)) {
                throw new PipelineException("Snapshot " + snapshot.snapshotId() + " of table " + name + " ("
                        + operation + ", " + Instant.ofEpochMilli(snapshot.timestampMillis())
                        + ") deletes or overwrites rows, and a pipeline that goes on from an earlier snapshot can follow"
                        + " only appends. Nothing from that snapshot on was committed. To pass over such snapshots,"
                        + " with the rows that they add, use skipDeletesAndOverwrites(). To copy the table as it is"
                        + " now, overwrite the destination. To follow deletes too, read changes() under a new name.");
            }
        }
    }

    PipelineException expired(long snapshotId) {
        return new PipelineException("The pipeline is part-way through snapshot " + snapshotId + " of table " + name
                + ", which has expired. Keep snapshots for longer than the pipeline may be stopped."
                + Progress.HOW_TO_RESET);
    }

    // The summary would say so sooner, but writers need not fill it.
    private boolean changesFiles(Snapshot snapshot) {
        return snapshot.allManifests(table.io()).stream()
                .filter(manifest -> Objects.equals(manifest.snapshotId(), snapshot.snapshotId()))
                .anyMatch(manifest -> manifest.hasAddedFiles() || manifest.hasDeletedFiles());
    }

    PipelineException unreachable(long position, Deque<Snapshot> line) {
        Snapshot oldest = line.peekFirst();
        Snapshot known = table.snapshot(position);
        String stands = "The pipeline stands at snapshot " + position + " of table " + name;
        if (oldest == null
                || oldest.parentId() == null
                || (known != null && known.timestampMillis() >= oldest.timestampMillis())) {
            return new PipelineException(stands + ", which is not an ancestor of "
                    + (oldest == null
                            ? "the table's present, empty state"
                            : "snapshot " + line.getLast().snapshotId())
                    + ". The table was rolled back or replaced, or this is another branch, so the destination may"
                    + " hold rows that the table does not." + Progress.HOW_TO_RESET);
        }
        return new PipelineException(stands + (known == null ? ", which has expired, as has" : ", but")
                + " snapshot " + oldest.parentId() + (known == null ? "" : " has expired")
                + ", so what was appended before snapshot " + oldest.snapshotId()
                + " cannot be told from what has been read. Keep snapshots for longer than the pipeline may be stopped."
                + Progress.HOW_TO_RESET + " With a new name, streamAfter(" + oldest.parentId()
                + "L) reads the appends that are still known.");
    }
}
