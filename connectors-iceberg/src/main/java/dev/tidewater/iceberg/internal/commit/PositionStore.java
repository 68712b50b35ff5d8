package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.LostPosition;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.TransientException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Where a table keeps one pipeline's position.
 *
 * <p>The authority is the summary of the pipeline's last snapshot in the ancestry of the branch, since that moves
 * with the rows, also into another branch. Table properties hold a copy for each branch, which outlives expiry; but it also outlives a rollback and REPLACE
 * TABLE, so it counts only where the ancestry ends before it can tell, and the files of the pipeline's last write show
 * that it was not undone.
 */
final class PositionStore {
    private static final List<String> FILE_COUNTS = List.of(
            SnapshotSummary.ADDED_FILES_PROP,
            SnapshotSummary.DELETED_FILES_PROP,
            SnapshotSummary.ADDED_DELETE_FILES_PROP);

    private final TableSettings table;
    private final String pipeline;
    private final String positionKey;
    private final PositionCopy own;

    /** A position, and the snapshot that stored it. */
    record Stored(Position position, long snapshotId) {}

    PositionStore(TableSettings table, String pipeline, String branch) {
        this.table = table;
        this.pipeline = pipeline;
        this.positionKey = "tidewater.position." + pipeline;
        this.own = new PositionCopy(table, pipeline, branch);
    }

    /** The same pipeline's store on the main branch. */
    PositionStore onMain() {
        return new PositionStore(table, pipeline, SnapshotRef.MAIN_BRANCH);
    }

    /** The table with this store's branch, begun at the latest snapshot of main, and with the position there. */
    TableMetadata fork(TableMetadata metadata) {
        TableMetadata.Builder update = TableMetadata.buildFrom(metadata)
                .setBranchSnapshot(metadata.currentSnapshot().snapshotId(), own.branch());
        own.takeFrom(own.on(SnapshotRef.MAIN_BRANCH), metadata, update);
        return update.build();
    }

    String summaryKey() {
        return positionKey;
    }

    /**
     * The table properties that copy this snapshot's position.
     *
     * @param before the position that it follows in the metadata that it is added to
     */
    Map<String, String> copyOf(Snapshot snapshot, Optional<Position> before, TableMetadata base) {
        String json = String.valueOf(snapshot.summary().get(positionKey));
        long lastWrite = snapshot.sequenceNumber();
        if (FILE_COUNTS.stream().allMatch(key -> summary(snapshot, key) == null)) {
            if (before.isPresent()) {
                lastWrite = own.lastWriteBehind(before.get(), lastWrite, base);
            } else if (!Position.fromJson(json).source().identity().containsKey(SourcePosition.FORMER_NAME)) {
                lastWrite = 0;
            }
        }
        return own.properties(json, snapshot.snapshotId(), snapshot.sequenceNumber(), lastWrite);
    }

    /** Reads the position from the branch's unexpired snapshots, newest first, and what lies behind them. */
    Optional<Stored> read(TableMetadata metadata, FileIO io) {
        return readOwn(metadata, io).or(() -> readFormer(metadata, io));
    }

    // A rollback to before a rename leaves the rows' position under the old name. The copy, which outlives it, knows
    // that.
    private Optional<Stored> readFormer(TableMetadata metadata, FileIO io) {
        if (!own.isIn(metadata) || table.lostPosition() == LostPosition.START_OVER) {
            return Optional.empty();
        }
        String former = own.stored(metadata).position().source().identity().get(SourcePosition.FORMER_NAME);
        return former == null ? Optional.empty() : new PositionStore(table, former, own.branch()).readOwn(metadata, io);
    }

    private Optional<Stored> readOwn(TableMetadata metadata, FileIO io) {
        if (metadata.ref(own.branch()) == null) {
            return Optional.empty();
        }
        Snapshot oldest = null;
        for (Snapshot snapshot : ancestry(metadata)) {
            Optional<Stored> stored = storedIn(snapshot);
            if (stored.isPresent()) {
                return stored;
            }
            oldest = snapshot;
        }
        List<PositionCopy> copies = own.onAnyBranch(metadata);
        return oldest == null || copies.isEmpty() ? Optional.empty() : readPastExpiry(oldest, copies, metadata, io);
    }

    /** Makes the copy say what the snapshots that are expiring said, if it must, and returns whether that changed it. */
    boolean anchor(TableMetadata before, TableMetadata expired, FileIO io, TableMetadata.Builder update) {
        Snapshot oldest = null;
        for (Snapshot snapshot : ancestry(expired)) {
            if (summary(snapshot, positionKey) != null) {
                return false;
            }
            oldest = snapshot;
        }
        Snapshot parent = oldest == null || oldest.parentId() == null ? null : before.snapshot(oldest.parentId());
        if (parent == null) {
            return false;
        }
        Optional<Stored> stored;
        try {
            stored = read(before, io);
        } catch (TransientException e) {
            throw e;
        } catch (PipelineException lostAlready) {
            return false;
        }
        Map<String, String> copy = own.properties(
                stored.map(found -> found.position().toJson()).orElse(""),
                parent.snapshotId(),
                parent.sequenceNumber(),
                stored.map(found -> own.lastWriteBehind(found.position(), parent.sequenceNumber(), before))
                        .orElse(0L));
        if (stored.isEmpty()) {
            // A rollback went back to before the pipeline's first commit, or the pipeline never wrote to this branch.
            update.removeProperties(own.isIn(before) ? copy.keySet() : Set.of());
            return own.isIn(before);
        }
        update.setProperties(copy);
        return true;
    }

    /** The time of the oldest unexpired snapshot that has the generation of the latest. */
    OptionalLong generationBeganMillis(TableMetadata metadata) {
        OptionalLong began = OptionalLong.empty();
        long generation = 0;
        for (Snapshot snapshot : ancestry(metadata)) {
            Optional<Stored> stored = storedIn(snapshot);
            if (stored.isPresent()) {
                if (began.isPresent() && stored.get().position().generation() != generation) {
                    break;
                }
                generation = stored.get().position().generation();
                began = OptionalLong.of(snapshot.timestampMillis());
            }
        }
        return began;
    }

    private Iterable<Snapshot> ancestry(TableMetadata metadata) {
        return SnapshotUtil.ancestorsOf(metadata.ref(own.branch()).snapshotId(), metadata::snapshot);
    }

    private Optional<Stored> readPastExpiry(
            Snapshot unexpired, List<PositionCopy> copies, TableMetadata metadata, FileIO io) {
        Ancestry ancestry = new Ancestry(metadata, io);
        Snapshot oldest = beginsTheTable(unexpired) ? unexpired : ancestry.withParentId(unexpired);
        while (oldest.parentId() != null) {
            for (PositionCopy copy : copies) {
                if (oldest.parentId() == copy.snapshotId(metadata)) {
                    return Optional.of(copy.stored(metadata));
                }
            }
            Snapshot parent = ancestry.find(oldest.parentId());
            if (parent == null) {
                break;
            }
            Optional<Stored> stored = storedIn(parent);
            if (stored.isPresent()) {
                return stored;
            }
            oldest = beginsTheTable(parent) ? parent : ancestry.withParentId(parent);
        }
        return beginsTheTable(oldest) ? Optional.empty() : weigh(oldest, unexpired, copies, metadata, io);
    }

    /** Decides whether the branch's own copy lies behind the oldest snapshot that is known. */
    private Optional<Stored> weigh(
            Snapshot oldest, Snapshot unexpired, List<PositionCopy> copies, TableMetadata metadata, FileIO io) {
        PositionCopy latest = Collections.max(copies, Comparator.comparingLong(any -> any.sequenceNumber(metadata)));
        Stored copy = (own.isIn(metadata) ? own : latest).stored(metadata);
        if (!own.isIn(metadata) || latest.sequenceNumber(metadata) > own.sequenceNumber(metadata)) {
            return lost(copy, "may have taken rows from branch '" + latest.branch() + "', apart from", "");
        }
        // Sequence numbers fall along an ancestry. If they have passed that of the copy, its snapshot is not in it.
        long highestLeft = oldest.sequenceNumber() - (oldest.parentId() == null ? 1 : 2);
        if (highestLeft < own.sequenceNumber(metadata)) {
            return lost(copy, "was rolled back to before", "");
        }
        long lastWrite = own.lastWrite(metadata);
        Set<Long> ours = Set.copyOf(List.of(lastWrite, own.sequenceNumber(metadata)));
        if (lastWrite == 0 || new Ancestry(metadata, io).showsAny(unexpired, ours)) {
            return Optional.of(copy);
        }
        // No count of rows can tell: others may have added as many as a rollback removed.
        return lost(
                copy,
                "has been compacted, deleted from, rolled back or replaced, and has no file of",
                " If it was neither rolled back nor replaced, the first is right.");
    }

    private Optional<Stored> lost(Stored copy, String event, String advice) {
        return switch (table.lostPosition()) {
            case RESUME_FROM_LAST_COMMIT -> Optional.of(copy);
            case START_OVER -> Optional.empty();
            case FAIL ->
                throw new PipelineException("Table " + table + " " + event + " the last commit of pipeline '"
                        + pipeline + "' (snapshot " + copy.snapshotId() + "), and the snapshots that would say where"
                        + " the pipeline stands have expired. To go on from that commit, without the rows that are"
                        + " gone, add .onLostPosition(LostPosition.RESUME_FROM_LAST_COMMIT) to the table. To read the"
                        + " source from its start, and write again the rows that are still there, add"
                        + " .onLostPosition(LostPosition.START_OVER)." + advice);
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

    Optional<Stored> storedIn(Snapshot snapshot) {
        String json = summary(snapshot, positionKey);
        return json == null
                ? Optional.empty()
                : Optional.of(new Stored(Position.fromJson(json), snapshot.snapshotId()));
    }

    private static @Nullable String summary(Snapshot snapshot, String key) {
        return snapshot.summary() == null ? null : snapshot.summary().get(key);
    }
}
