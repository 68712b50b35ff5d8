package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.commit.PositionStore.Stored;
import dev.tidewater.iceberg.internal.maintenance.ManifestMerge;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.TransientException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.common.DynMethods;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * One compare-and-set: a snapshot with the files and the next position, and the position's copy in the same change of
 * metadata. Iceberg retries it on conflicts, and each attempt compares against the metadata that it will replace.
 */
final class PositionedCommit {
    private static final ExecutorService THIS_THREAD = new SameThreadExecutor();
    // Iceberg 1.11 lacks it.
    private static final DynMethods.UnboundMethod WRITE_MANIFESTS_WITH = DynMethods.builder("writeManifestsWith")
            .impl(SnapshotUpdate.class, ExecutorService.class, int.class)
            .orNoop()
            .build();

    private final PinnedTable table;
    private final PositionStore positions;
    private final WriteMode mode;
    private final Optional<Position> expected;
    private final Position next;
    private final FileIO io;

    private TableMetadata metadata;
    private Map<String, String> properties = Map.of();
    private boolean committed;
    // Iceberg's first refresh comes just after ours, and those after the commit only look for the new snapshot.
    private boolean fresh = true;

    /** Takes a table that has just been refreshed. */
    PositionedCommit(
            PinnedTable table, PositionStore positions, WriteMode mode, Optional<Position> expected, Position next) {
        this.table = table;
        this.positions = positions;
        this.mode = mode;
        this.expected = expected;
        this.next = next;
        this.io = table.io();
        this.metadata = table.metadata();
    }

    /** Returns the id of the snapshot that holds the next position. */
    long commit(List<StagedFiles> staged) {
        try {
            forkIfMissing();
            return addSnapshot(staged);
        } catch (AlreadyStored stored) {
            return stored.snapshotId;
        }
    }

    /** Compares without committing. Returns the snapshot that holds the next position, if there is one already. */
    OptionalLong findStored() {
        try {
            forkIfMissing();
            compare(positions);
            return OptionalLong.empty();
        } catch (AlreadyStored stored) {
            return OptionalLong.of(stored.snapshotId);
        }
    }

    /** Commits an update of {@link #attempts()}, and sets these table properties with it. */
    long commit(SnapshotUpdate<?> update, Map<String, String> tableProperties) {
        properties = tableProperties;
        try {
            return commit(update, stored -> {});
        } catch (AlreadyStored stored) {
            return stored.snapshotId;
        }
    }

    /** The table as it was last read, whose commits store the position's copy. */
    BaseTable attempts() {
        return new BaseTable(new Attempts(), table.table().name(), table.table().reporter());
    }

    /** As of the last attempt, or its result. */
    TableMetadata metadata() {
        return metadata;
    }

    void refresh() {
        table.refresh();
        metadata = table.metadata();
        fresh = true;
    }

    private long addSnapshot(List<StagedFiles> staged) {
        BaseTable attempts = attempts();
        boolean isClaim = expected.isEmpty() || expected.get().generation() != next.generation();
        Overwrite overwrite = new Overwrite(mode, positions, attempts);
        if (mode.isOverwrite() && !isClaim) {
            Replacement replacement = new Replacement(attempts);
            OverwriteFiles update = replacement;
            add(staged, update, update::addFile, replacement::addManifest);
            if (mode.replaces() == WriteMode.Replaces.PARTITIONS) {
                update.set(SnapshotSummary.REPLACE_PARTITIONS_PROP, "true");
            }
            // Chosen in each attempt, since a compaction may have moved the rows to other files.
            return commit(update, stored -> {
                ReplacedFiles replaced =
                        overwrite.replaced(staged, stored.orElseThrow(), Objects.requireNonNull(head()));
                update.deleteFiles(replaced.data, replaced.deletes);
            });
        }
        AppendFiles append = ManifestMerge.isLeftToPasses(table.settings(), metadata, io, staged)
                ? attempts.newFastAppend()
                : attempts.newAppend();
        add(staged, append, append::appendFile, append::appendManifest);
        return commit(append, stored -> {
            if (mode.isOverwrite()) {
                overwrite.claim(stored, next, head()).forEach(append::set);
            } else if (isClaim && stored.isPresent()) {
                Overwrite.requireNoneUnfinished(metadata.snapshot(stored.get().snapshotId()));
            }
        });
    }

    /** Runs the preparation in each attempt whose comparison succeeds, with the position that it found. */
    private long commit(SnapshotUpdate<?> update, Consumer<Optional<Stored>> preparation) {
        update.toBranch(mode.branch());
        update.set(positions.summaryKey(), next.toJson());
        next.source().completeThrough().ifPresent(time -> update.set(SourcePosition.COMPLETE_THROUGH, time.toString()));
        update.validateWith(ancestors -> {
            if (needsFork()) {
                throw new TransientException("Branch '" + mode.branch() + "' changed during the commit", null);
            }
            Optional<Stored> stored = compare(positions);
            try {
                preparation.accept(stored);
            } catch (TransientException e) {
                throw e;
            } catch (PipelineException e) {
                throw table.cannotWrite(e);
            }
            return true;
        });
        update.scanManifestsWith(THIS_THREAD);
        WRITE_MANIFESTS_WITH.invoke(update, THIS_THREAD, 1);

        // Iceberg deletes a failed commit's manifests. But a request that was sent twice fails against its own first
        // copy, which names them. So deletions wait until this very call is known to have committed.
        List<String> unused = new ArrayList<>();
        update.deleteWith(unused::add);
        update.commit();
        StagedFiles.deleteQuietly(io, unused);
        return metadata.ref(mode.branch()).snapshotId();
    }

    /** Whether the table has changed since the last attempt read it. */
    boolean wasOvertaken() {
        return table.refresh() && !table.metadata().metadataFileLocation().equals(metadata.metadataFileLocation());
    }

    /** In a step of its own, because Iceberg's totals start at zero on a branch that the commit itself creates. */
    private void forkIfMissing() {
        if (needsFork()) {
            compare(positions.onMain());
            table.table().operations().commit(metadata, positions.fork(metadata));
            refresh();
        }
    }

    private boolean needsFork() {
        return head() == null && metadata.currentSnapshot() != null;
    }

    @Nullable
    Snapshot head() {
        SnapshotRef ref = metadata.ref(mode.branch());
        return ref == null ? null : metadata.snapshot(ref.snapshotId());
    }

    void add(
            List<StagedFiles> staged,
            SnapshotUpdate<?> update,
            Consumer<DataFile> addFile,
            Consumer<ManifestFile> addManifest) {
        Map<Integer, List<DataFile>> singlesBySpec = new HashMap<>();
        long bytes = 0;
        boolean anyListed = false;
        for (StagedFiles files : staged) {
            bytes += files.bytes();
            if (files instanceof StagedFiles.Listed listed) {
                addManifest.accept(listed.manifest());
                anyListed = true;
            } else {
                DataFile file = ((StagedFiles.Single) files).file();
                singlesBySpec
                        .computeIfAbsent(file.specId(), unused -> new ArrayList<>())
                        .add(file);
            }
        }
        // Iceberg adds up the sizes of single files only, and takes a total from us only if there are none.
        for (List<DataFile> singles : singlesBySpec.values()) {
            if (anyListed) {
                addManifest.accept(
                        StagedFiles.Listed.write(singles, new Attempts()).manifest());
            } else {
                singles.forEach(addFile);
            }
        }
        if (anyListed) {
            update.set(SnapshotSummary.ADDED_FILE_SIZE_PROP, Long.toString(bytes));
        }
    }

    private Optional<Stored> compare(PositionStore store) {
        Optional<Stored> stored = store.read(metadata, io);
        String found = stored.isPresent() ? stored.get().position().commitId() : null;
        if (stored.isPresent() && next.commitId().equals(found)) {
            throw new AlreadyStored(stored.get().snapshotId());
        }
        if (expected.isPresent() ? !expected.get().commitId().equals(found) : found != null) {
            throw new PositionConflictException();
        }
        return stored;
    }

    /**
     * Adds the copy to each attempt. A transaction would do that too, but with the same properties in every attempt,
     * whereas the copy names the attempt's sequence number; and it would clean up where we cannot stop it.
     */
    private final class Attempts implements TableOperations {
        @Override
        public TableMetadata current() {
            return metadata;
        }

        @Override
        public TableMetadata refresh() {
            if (!fresh) {
                table.refresh();
                metadata = table.metadata();
            }
            fresh = committed;
            return metadata;
        }

        @Override
        public void commit(TableMetadata base, TableMetadata appended) {
            Snapshot added = appended.snapshot(appended.ref(mode.branch()).snapshotId());
            TableMetadata withCopy = TableMetadata.buildFrom(appended)
                    .setProperties(positions.copyOf(added, expected, base))
                    .setProperties(properties)
                    .build();
            table.table().operations().commit(base, withCopy);
            metadata = withCopy;
            committed = true;
            fresh = true;
        }

        @Override
        public FileIO io() {
            return io;
        }

        @Override
        public String metadataFileLocation(String fileName) {
            return table.table().operations().metadataFileLocation(fileName);
        }

        @Override
        public LocationProvider locationProvider() {
            return table.table().locationProvider();
        }
    }

    private static final class AlreadyStored extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final long snapshotId;

        AlreadyStored(long snapshotId) {
            super(null, null, false, false);
            this.snapshotId = snapshotId;
        }
    }
}
