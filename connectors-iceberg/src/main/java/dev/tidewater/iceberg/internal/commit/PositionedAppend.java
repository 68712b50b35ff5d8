package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.iceberg.internal.write.StagedFiles;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.common.DynMethods;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * One compare-and-set: a snapshot with the files and the next position, and the position's copy in the same change of
 * metadata. Iceberg retries it on conflicts, and each attempt compares against the metadata that it will replace.
 */
final class PositionedAppend {
    private static final ExecutorService THIS_THREAD = new SameThreadExecutor();
    // Iceberg 1.11 lacks it.
    private static final DynMethods.UnboundMethod WRITE_MANIFESTS_WITH = DynMethods.builder("writeManifestsWith")
            .impl(SnapshotUpdate.class, ExecutorService.class, int.class)
            .orNoop()
            .build();

    private final PinnedTable table;
    private final PositionStore positions;
    private final Optional<Position> expected;
    private final Position next;
    private final FileIO io;

    private TableMetadata metadata;
    private boolean committed;
    // Iceberg's first refresh comes just after ours, and those after the commit only look for the new snapshot.
    private boolean fresh = true;

    /** Takes a table that has just been refreshed. */
    PositionedAppend(PinnedTable table, PositionStore positions, Optional<Position> expected, Position next) {
        this.table = table;
        this.positions = positions;
        this.expected = expected;
        this.next = next;
        this.io = table.io();
        this.metadata = table.metadata();
    }

    /** Returns the id of the snapshot that holds the next position. */
    long commit(List<StagedFiles> staged) {
        AppendFiles append = new BaseTable(
                        new Attempts(), table.table().name(), table.table().reporter())
                .newAppend();
        append.set(positions.summaryKey(), next.toJson());
        append.validateWith(this::compare);
        append.scanManifestsWith(THIS_THREAD);
        WRITE_MANIFESTS_WITH.invoke(append, THIS_THREAD, 1);
        add(staged, append);

        // Iceberg deletes a failed commit's manifests. But a request that was sent twice fails against its own first
        // copy, which names them. So deletions wait until this very call is known to have committed.
        List<String> unused = new ArrayList<>();
        append.deleteWith(unused::add);
        try {
            append.commit();
        } catch (AlreadyStored stored) {
            return stored.snapshotId;
        }
        StagedFiles.deleteQuietly(io, unused);
        return metadata.currentSnapshot().snapshotId();
    }

    /** Whether the table has changed since the last attempt read it. */
    boolean wasOvertaken() {
        return table.refresh() && !table.metadata().metadataFileLocation().equals(metadata.metadataFileLocation());
    }

    private void add(List<StagedFiles> staged, AppendFiles append) {
        Map<Integer, List<DataFile>> singlesBySpec = new HashMap<>();
        long bytes = 0;
        boolean anyListed = false;
        for (StagedFiles files : staged) {
            bytes += files.bytes();
            if (files instanceof StagedFiles.Listed listed) {
                append.appendManifest(listed.manifest());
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
                append.appendManifest(manifestOf(singles));
            } else {
                singles.forEach(append::appendFile);
            }
        }
        if (anyListed) {
            append.set(SnapshotSummary.ADDED_FILE_SIZE_PROP, Long.toString(bytes));
        }
    }

    private ManifestFile manifestOf(List<DataFile> files) {
        String location = table.table().operations().metadataFileLocation("staged-" + UUID.randomUUID() + ".avro");
        PartitionSpec spec = metadata.spec(files.get(0).specId());
        return StagedFiles.Listed.write(
                        metadata.uuid(), files, spec, metadata.formatVersion(), io.newOutputFile(location))
                .manifest();
    }

    private boolean compare(Iterable<Snapshot> ancestors) {
        Optional<PositionStore.Stored> stored = positions.read(ancestors, metadata, io);
        String found = stored.isPresent() ? stored.get().position().commitId() : null;
        if (stored.isPresent() && next.commitId().equals(found)) {
            throw new AlreadyStored(stored.get().snapshotId());
        }
        if (expected.isPresent() ? !expected.get().commitId().equals(found) : found != null) {
            throw new PositionConflictException();
        }
        return true;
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
            TableMetadata withCopy = TableMetadata.buildFrom(appended)
                    .setProperties(positions.copyOf(appended.currentSnapshot()))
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
