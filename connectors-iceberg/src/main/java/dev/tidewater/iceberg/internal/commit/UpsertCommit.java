package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.read.StoredRows;
import dev.tidewater.iceberg.internal.upsert.Delta;
import dev.tidewater.iceberg.internal.upsert.TableView;
import dev.tidewater.iceberg.internal.upsert.Upserter;
import dev.tidewater.iceberg.internal.write.Destination;
import dev.tidewater.spi.TransientException;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Commits an upsert. Its deletes name rows by file and position, so they are right for one state of the table; if
 * another writer changes that state first, they are worked out again.
 */
final class UpsertCommit {
    /** In the summary of each snapshot that an upsert makes: the key's columns. */
    private static final String KEY_PROPERTY = "tidewater.upsert.key";

    private static final int MAX_ROUNDS = 6;
    // From then on others' appends count as coming after this commit, so that a busy appender cannot starve it.
    private static final int STRICT_ROUNDS = 2;

    private final TableSettings settings;
    private final PinnedTable table;
    private final Upserter upserter;
    private final Supplier<Destination> destination;

    /** The destination takes rows that have all of the table's columns. */
    UpsertCommit(TableSettings settings, PinnedTable table, Upserter upserter, Supplier<Destination> destination) {
        this.settings = settings;
        this.table = table;
        this.upserter = upserter;
        this.destination = destination;
    }

    /** Takes a table that has just been refreshed, and returns the id of the snapshot that holds the next position. */
    long commit(PositionedCommit commit, Upserter.Work work) {
        long snapshotId = commitInRounds(commit, work);
        upserter.settle(commit.metadata(), table.io(), false);
        work.changes().forEach(changes -> changes.delete(table.io()));
        return snapshotId;
    }

    private long commitInRounds(PositionedCommit commit, Upserter.Work work) {
        for (int round = 1; ; round++) {
            // First, because the validations of a commit that is already there would fail against that very commit.
            OptionalLong stored = commit.findStored();
            if (stored.isPresent()) {
                return stored.getAsLong();
            }
            upserter.settle(commit.metadata(), table.io(), round > 1);
            if (round > MAX_ROUNDS) {
                throw new TransientException("Table " + settings + " kept changing while keys were looked up", null);
            }
            TableMetadata base = commit.metadata();
            try {
                return attempt(commit, work, round > STRICT_ROUNDS);
            } catch (ValidationException e) {
                commit.refresh();
                if (Objects.equals(commit.metadata().metadataFileLocation(), base.metadataFileLocation())) {
                    throw e;
                }
            }
        }
    }

    private long attempt(PositionedCommit commit, Upserter.Work work, boolean letsAppendsPass) {
        BaseTable attempts = commit.attempts();
        TableMetadata base = commit.metadata();
        Snapshot baseHead = commit.head();
        RowChanges update = new RowChanges(attempts);
        Delta delta = resolve(attempts, work, update.futureSnapshotId());
        commit.add(delta.addedData(), update, update::addRows, update::addManifest);
        delta.removedData().forEach(update::removeRows);
        delta.addedDeletes().forEach(update::addDeletes);
        delta.removedDeletes().forEach(update::removeDeletes);
        update.set(KEY_PROPERTY, String.join(", ", work.columns().keys()));
        // A compaction that has moved one of the rows would otherwise revive it.
        update.validateDeletedFiles()
                .validateDataFilesExist(delta.addedDeletes().stream()
                        .map(DeleteFile::referencedDataFile)
                        .toList());
        if (baseHead != null) {
            update.validateFromSnapshot(baseHead.snapshotId());
        }
        update.beforeValidation(() -> requireStillRight(base, baseHead, commit, letsAppendsPass));
        return commit.commit(update, delta.properties());
    }

    private Delta resolve(BaseTable attempts, Upserter.Work work, long snapshotId) {
        TableView view = new TableView(
                attempts,
                settings.mode().branch(),
                columns -> new StoredRows(attempts, settings.catalog(), settings.name(), columns),
                destination);
        try {
            return upserter.resolve(view, work, snapshotId);
        } catch (PipelineException e) {
            throw e instanceof TransientException ? e : table.cannotWrite(e);
        }
    }

    private static void requireStillRight(
            TableMetadata base, @Nullable Snapshot baseHead, PositionedCommit commit, boolean letsAppendsPass) {
        TableMetadata now = commit.metadata();
        Snapshot head = commit.head();
        ValidationException.check(now.formatVersion() == base.formatVersion(), "The format version has changed");
        Long baseId = baseHead == null ? null : baseHead.snapshotId();
        Long reached = head == null ? null : head.snapshotId();
        if (head != null) {
            for (Snapshot snapshot : SnapshotUtil.ancestorsOf(head.snapshotId(), now::snapshot)) {
                if (Objects.equals(reached, baseId) || !leavesKeysAlone(snapshot, letsAppendsPass)) {
                    break;
                }
                reached = snapshot.parentId();
            }
        }
        ValidationException.check(Objects.equals(reached, baseId), "Another writer has changed rows");
    }

    /** Iceberg's validations find a rewrite of the files that the commit names. */
    private static boolean leavesKeysAlone(Snapshot snapshot, boolean letsAppendsPass) {
        if (DataOperations.APPEND.equals(snapshot.operation())) {
            return !snapshot.summary().containsKey(SnapshotSummary.ADDED_FILES_PROP)
                    || (letsAppendsPass && !snapshot.summary().containsKey(KEY_PROPERTY));
        }
        return DataOperations.REPLACE.equals(snapshot.operation());
    }
}
