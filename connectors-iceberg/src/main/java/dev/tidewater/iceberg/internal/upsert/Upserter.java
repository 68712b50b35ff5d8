package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.iceberg.internal.write.StagedFiles;
import dev.tidewater.spi.SourcePosition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Turns one pipeline's changes into files to add and remove. It holds nothing until the first changes come. */
public final class Upserter implements AutoCloseable {
    private final String pipeline;
    private final IndexMemory memory;
    private @Nullable TableIndex index;
    // The last draft, until it is known whether the snapshot of this id came to be.
    private @Nullable Draft unsettled;
    private long unsettledSnapshotId;

    /**
     * Where the source stands on either side of a commit.
     *
     * @param routedSplits the source's splits if the table is a route, whose positions have no offsets
     */
    public record Offsets(Optional<SourcePosition> before, SourcePosition after, Set<String> routedSplits) {
        Set<String> splits() {
            return isRoute() ? routedSplits : after.offsets().keySet();
        }

        /** Whether an earlier commit's record still lies behind the pipeline, as after a rollback or a reset it does not. */
        boolean havePassed(String split, long offset) {
            if (before.isEmpty()) {
                return false;
            }
            Long next = before.get().offsets().get(split);
            if (next != null) {
                return next > offset;
            }
            if (isRoute()) {
                return Objects.equals(
                        before.get().identity().get(SourcePosition.EPOCH),
                        after.identity().get(SourcePosition.EPOCH));
            }
            // A split that both lack is finished and forgotten.
            return !after.offsets().containsKey(split);
        }

        private boolean isRoute() {
            return after.hasSideOutputs() && after.offsets().isEmpty();
        }
    }

    /** The output of a commit's tasks. */
    public record Work(UpsertColumns columns, List<StagedFiles> files, List<StagedChanges> changes, Offsets offsets) {}

    public Upserter(String pipeline, IndexMemory memory) {
        this.pipeline = pipeline;
        this.memory = memory;
    }

    /**
     * Works out what the changes do to the table as it is, and writes the files for that. The last delta must have been
     * {@linkplain #settle settled}.
     *
     * @param snapshotId of the snapshot that is to hold the result
     */
    public Delta resolve(TableView view, Work work, long snapshotId) {
        UpsertColumns columns = work.columns();
        List<Integer> fieldIds = columns.indexedIds(work.changes().get(0).fileSchema);
        if (index != null && !index.canFollow(view, fieldIds)) {
            close();
        }
        TableIndex current =
                index == null ? new TableIndex(fieldIds, columns.keys().size(), memory) : index;
        index = current;
        String owner = UpsertProperties.owner(view.branch(), pipeline);
        Truncates truncates = new Truncates(
                owner,
                view.metadata().properties(),
                columns.orderedBy() == null ? -1 : fieldIds.get(fieldIds.size() - 1),
                work.offsets());
        truncates.expect(work.changes());
        return current.keys.use(() -> {
            current.catchUp(view);
            Draft draft = new Draft(current, view);
            unsettled = draft;
            unsettledSnapshotId = snapshotId;
            try (RemovedKeys removed = new RemovedKeys(owner, fieldIds, view, current, draft, work.offsets())) {
                removed.load();
                work.files().forEach(files -> draft.add(files, false));
                new Resolver(current, view, draft, truncates, removed, columns).apply(work.changes());
                Map<String, String> properties = new HashMap<>(truncates.changedProperties());
                properties.putAll(removed.finish());
                return draft.finish(properties);
            } catch (RuntimeException e) {
                draft.deleteOwnFiles(view.table().io());
                throw e;
            }
        });
    }

    /**
     * Keeps the last delta in the index if the table has its snapshot, and otherwise takes it back. Should it land
     * later after all, it is caught up with as anyone's commit is.
     *
     * @param canNeverLand whether the files that were written for it may be deleted if it is not there
     */
    public void settle(TableMetadata table, FileIO io, boolean canNeverLand) {
        TableIndex current = index;
        if (unsettled == null || current == null) {
            return;
        }
        boolean isSettled = false;
        try (Draft draft = unsettled) {
            unsettled = null;
            Snapshot snapshot = table.snapshot(unsettledSnapshotId);
            if (snapshot == null && canNeverLand) {
                draft.deleteOwnFiles(io);
            }
            if (snapshot != null) {
                draft.accept(snapshot, io);
                isSettled = true;
            } else if (!current.keys.isBroken()) {
                isSettled = current.keys.use(() -> {
                    draft.takeBack();
                    return true;
                });
            }
        } finally {
            if (!isSettled) {
                close();
            }
        }
    }

    /** Forgets the index. */
    @Override
    public void close() {
        if (unsettled != null) {
            unsettled.close();
            unsettled = null;
        }
        if (index != null) {
            index.close();
            index = null;
        }
    }
}
