package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.internal.commit.PositionStore.Stored;
import dev.tidewater.iceberg.internal.read.IcebergSource;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import dev.tidewater.spi.Position;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.GenericManifestFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What an overwrite adds to a claim and to a commit. It is serializable: it replaces only rows that were there when it
 * began, and is refused if anyone has changed those since, compaction aside.
 */
final class Overwrite {
    /** In the summary of an overwrite's claims: the snapshot at which its run began, unless that is the claim itself. */
    private static final String BEGAN_AT = "tidewater.overwrite.began-at";
    /** In the summary of a claim whose offsets were set back, while the rows are still those of an earlier run. */
    private static final String REWOUND = "tidewater.overwrite.rewound";

    private static final String THIS_CLAIM = "claim";
    private static final String RUN_AGAIN = " No row has changed. Run the pipeline again.";

    private final WriteMode mode;
    private final PositionStore positions;
    private final BaseTable table;

    /** @param table whose metadata is that of the attempt to commit */
    Overwrite(WriteMode mode, PositionStore positions, BaseTable table) {
        this.mode = mode;
        this.positions = positions;
        this.table = table;
    }

    /** Refuses a mode that cannot be carried out on this table, whatever the rows. */
    static void check(WriteMode mode, TableMetadata table) {
        if (mode.replaces() == WriteMode.Replaces.PARTITIONS && table.spec().isUnpartitioned()) {
            throw new PipelineException("the table is not partitioned, so replacePartitions() would replace all its"
                    + " rows. If that is intended, use overwrite().");
        }
        scope(mode, table);
    }

    /** Refuses to append from the offsets at which an overwrite began. */
    static void requireNoneUnfinished(@Nullable Snapshot last) {
        if (last != null && last.summary().containsKey(REWOUND)) {
            throw new PipelineException("the last run of this name was an overwrite that did not finish, so the stored"
                    + " offsets do not match the rows. Finish the overwrite, or append under another name.");
        }
    }

    /** Returns what a claim's summary says. A run's first claim is refused if its scope already cuts through a file. */
    Map<String, String> claim(Optional<Stored> stored, Position next, @Nullable Snapshot head) {
        Snapshot last = stored.isPresent() ? metadata().snapshot(stored.get().snapshotId()) : null;
        boolean wasRewound = last != null && last.summary().containsKey(REWOUND);
        if (stored.isPresent() && stored.get().position().owner().equals(next.owner())) {
            return summary(Long.toString(beganAt(stored.get())), wasRewound);
        }
        if (head != null && mode.filter() != null) {
            filesIn(scope(mode, metadata()), head);
        }
        // A table that is rewritten from itself was read before the claim.
        OptionalLong read = IcebergSource.headRead(next.source(), metadata().uuid(), mode.branch());
        boolean onlyClaimed = last != null && last.summary().containsKey(BEGAN_AT);
        return summary(
                read.isPresent() ? Long.toString(read.getAsLong()) : THIS_CLAIM,
                onlyClaimed ? wasRewound : stored.isPresent());
    }

    /** Returns the files that make way for the staged ones, on a branch whose latest snapshot is the given one. */
    ReplacedFiles replaced(List<StagedFiles> staged, Stored claim, Snapshot head) {
        Scope scope = mode.replaces() == WriteMode.Replaces.PARTITIONS ? partitionsOf(staged) : scope(mode, metadata());
        long beganAt = beganAt(claim);
        Snapshot snapshot = head;
        while (snapshot.snapshotId() != beganAt) {
            requireNoConflict(snapshot, scope, claim.position().owner());
            if (Objects.equals(snapshot.parentId(), beganAt)) {
                break;
            }
            snapshot = unexpired(snapshot.parentId());
        }
        return filesIn(scope, head);
    }

    private static Map<String, String> summary(String beganAt, boolean rewound) {
        return rewound ? Map.of(BEGAN_AT, beganAt, REWOUND, "true") : Map.of(BEGAN_AT, beganAt);
    }

    private void requireNoConflict(Snapshot snapshot, Scope scope, String owner) {
        boolean ours = positions
                .storedIn(snapshot)
                .filter(stored -> stored.position().owner().equals(owner))
                .isPresent();
        if (ours || DataOperations.REPLACE.equals(snapshot.operation())) {
            return;
        }
        SnapshotChanges changes =
                SnapshotChanges.builderFor(table).snapshot(snapshot).build();
        // The statistics of a delete file describe that file, not the rows that it deletes.
        Stream<ContentFile<?>> changed = Stream.concat(
                Stream.concat(stream(changes.addedDataFiles()), stream(changes.removedDataFiles())),
                stream(changes.addedDeleteFiles()).map(file -> file.copyWithoutStats()));
        if (changed.anyMatch(file -> scope.of(file) != Scope.Share.NONE)) {
            throw new PipelineException("while the overwrite ran, another writer changed rows " + scope + " ("
                    + snapshot.operation() + ", snapshot " + snapshot.snapshotId() + "), and that change would be lost."
                    + RUN_AGAIN);
        }
    }

    private long beganAt(Stored claim) {
        String beganAt = unexpired(claim.snapshotId()).summary().getOrDefault(BEGAN_AT, THIS_CLAIM);
        return beganAt.equals(THIS_CLAIM) ? claim.snapshotId() : Long.parseLong(beganAt);
    }

    private Snapshot unexpired(@Nullable Long snapshotId) {
        Snapshot snapshot = snapshotId == null ? null : metadata().snapshot(snapshotId);
        if (snapshot == null) {
            throw new PipelineException("snapshots were expired or rolled back while the overwrite ran, so what other"
                    + " writers did meanwhile is unknown." + RUN_AGAIN);
        }
        return snapshot;
    }

    private ReplacedFiles filesIn(Scope scope, Snapshot head) {
        return new ReplacedFiles(head, scope, metadata(), table.io());
    }

    private static Scope scope(WriteMode mode, TableMetadata table) {
        String filter = mode.filter();
        return filter == null ? Scope.EVERYTHING : new FilterScope(filter, table);
    }

    private Scope partitionsOf(List<StagedFiles> staged) {
        // All output of one claim has one spec, which need no longer be the table's.
        PartitionSpec spec = staged.isEmpty()
                ? metadata().spec()
                : metadata().spec(staged.get(0).specId());
        PartitionScope scope = new PartitionScope(metadata(), spec);
        for (StagedFiles files : staged) {
            if (files instanceof StagedFiles.Listed listed) {
                // Iceberg reads only a manifest that belongs to some snapshot.
                ManifestFile manifest = GenericManifestFile.copyOf(listed.manifest())
                        .withSnapshotId(-1L)
                        .build();
                ReplacedFiles.forEach(
                        ManifestFiles.read(manifest, table.io(), metadata().specsById()),
                        file -> scope.add(file.partition()));
            } else {
                scope.add(((StagedFiles.Single) files).file().partition());
            }
        }
        return scope;
    }

    private TableMetadata metadata() {
        return table.operations().current();
    }

    private static <T> Stream<T> stream(Iterable<T> items) {
        return StreamSupport.stream(items.spliterator(), false);
    }
}
