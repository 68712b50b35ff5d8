package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Position;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Where a table keeps one pipeline's position.
 *
 * <p>The authority is the summary of the pipeline's last snapshot in the ancestry of the main branch, since that moves
 * with the rows. Table properties hold a copy, which outlives expiry; but it also outlives a rollback and REPLACE
 * TABLE, so it counts only where the ancestry ends before it can tell.
 */
final class PositionStore {
    private final TableSettings table;
    private final String pipeline;
    private final String positionKey;
    private final String snapshotKey;
    private final String sequenceKey;

    /** A position, and the snapshot that stored it. */
    record Stored(Position position, long snapshotId) {}

    PositionStore(TableSettings table, String pipeline) {
        this.table = table;
        this.pipeline = pipeline;
        this.positionKey = "tidewater.position." + pipeline;
        this.snapshotKey = "tidewater.snapshot-id." + pipeline;
        this.sequenceKey = "tidewater.sequence-number." + pipeline;
    }

    String summaryKey() {
        return positionKey;
    }

    /** The table properties that copy this snapshot's position. */
    Map<String, String> copyOf(Snapshot snapshot) {
        return Map.of(
                positionKey, String.valueOf(snapshot.summary().get(positionKey)),
                snapshotKey, Long.toString(snapshot.snapshotId()),
                sequenceKey, Long.toString(snapshot.sequenceNumber()));
    }

    /** Reads the position from the main branch's unexpired ancestors, newest first, and what lies behind them. */
    Optional<Stored> read(Iterable<Snapshot> ancestors, TableMetadata metadata, FileIO io) {
        Snapshot oldest = null;
        for (Snapshot snapshot : ancestors) {
            Optional<Stored> stored = storedIn(snapshot);
            if (stored.isPresent()) {
                return stored;
            }
            oldest = snapshot;
        }
        String copy = metadata.properties().get(positionKey);
        if (oldest == null || copy == null) {
            return Optional.empty();
        }
        return readPastExpiry(oldest, new Stored(Position.fromJson(copy), number(metadata, snapshotKey)), metadata, io);
    }

    private Optional<Stored> readPastExpiry(Snapshot unexpired, Stored copy, TableMetadata metadata, FileIO io) {
        Ancestry ancestry = new Ancestry(metadata, io);
        Snapshot oldest = unexpired;
        while (oldest.parentId() != null) {
            if (oldest.parentId() == copy.snapshotId()) {
                return Optional.of(copy);
            }
            Snapshot parent = ancestry.find(oldest.parentId());
            if (parent == null) {
                break;
            }
            Optional<Stored> stored = storedIn(parent);
            if (stored.isPresent()) {
                return stored;
            }
            oldest = parent;
        }
        if (beginsTheTable(oldest)) {
            return Optional.empty();
        }
        // Sequence numbers fall along an ancestry. If they have passed that of the copy, its snapshot is not in it.
        long highestLeft = oldest.sequenceNumber() - (oldest.parentId() == null ? 1 : 2);
        return highestLeft >= number(metadata, sequenceKey) ? Optional.of(copy) : afterRollback(copy);
    }

    private Optional<Stored> afterRollback(Stored copy) {
        return switch (table.lostPosition()) {
            case RESUME_FROM_LAST_COMMIT -> Optional.of(copy);
            case START_OVER -> Optional.empty();
            case FAIL ->
                throw new PipelineException("Table " + table
                        + " was rolled back to before the last commit of pipeline '"
                        + pipeline + "' (snapshot " + copy.snapshotId() + "), and the snapshots that would say where"
                        + " the pipeline stood before it have expired. To go on from that commit, without the rows"
                        + " that were rolled back, add .onLostPosition(LostPosition.RESUME_FROM_LAST_COMMIT) to the"
                        + " table. To read the source from its start, and write again the rows that are still there,"
                        + " add .onLostPosition(LostPosition.START_OVER).");
        };
    }

    /** Having no parent is not enough: some libraries erase the parent's id when the parent expires. */
    private static boolean beginsTheTable(Snapshot snapshot) {
        if (snapshot.parentId() != null || DataOperations.REPLACE.equals(snapshot.operation())) {
            return false;
        }
        String total = summary(snapshot, SnapshotSummary.TOTAL_DATA_FILES_PROP);
        String added = summary(snapshot, SnapshotSummary.ADDED_FILES_PROP);
        return summary(snapshot, SnapshotSummary.DELETED_FILES_PROP) == null
                && (total == null || total.equals(added == null ? "0" : added));
    }

    private Optional<Stored> storedIn(Snapshot snapshot) {
        String json = summary(snapshot, positionKey);
        return json == null
                ? Optional.empty()
                : Optional.of(new Stored(Position.fromJson(json), snapshot.snapshotId()));
    }

    private static @Nullable String summary(Snapshot snapshot, String key) {
        return snapshot.summary() == null ? null : snapshot.summary().get(key);
    }

    private long number(TableMetadata metadata, String key) {
        try {
            return Long.parseLong(metadata.property(key, ""));
        } catch (NumberFormatException e) {
            throw new PipelineException("The property " + key + " of table " + table + " is missing or damaged", e);
        }
    }
}
