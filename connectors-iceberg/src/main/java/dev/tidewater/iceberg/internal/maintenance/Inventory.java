package dev.tidewater.iceberg.internal.maintenance;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.PartitionMap;

/** What one snapshot holds that compaction may care about: all but the full files that have no deletes. */
final class Inventory {
    final Snapshot snapshot;
    final PartitionMap<List<FileScanTask>> partitions;
    /** The delete files that apply to some data file. */
    final DeleteFileSet deletesInUse = DeleteFileSet.create();

    Inventory(OpenTable table, Snapshot snapshot, Tiers tiers) {
        this.snapshot = snapshot;
        this.partitions = PartitionMap.create(table.metadata().specsById());
        OpenTable.forEach(
                table.loaded()
                        .newScan()
                        .useSnapshot(snapshot.snapshotId())
                        .planWith(OpenTable.THIS_THREAD)
                        .planFiles(),
                task -> {
                    deletesInUse.addAll(task.deletes());
                    if (tiers.concerns(task) || !task.deletes().isEmpty()) {
                        partitions
                                .computeIfAbsent(
                                        task.file().specId(), task.file().partition(), ArrayList::new)
                                .add(task);
                    }
                });
    }

    /** Visits each live delete file of a snapshot. */
    static void forEachDeleteFile(OpenTable table, Snapshot snapshot, Consumer<DeleteFile> action) {
        for (ManifestFile manifest : snapshot.deleteManifests(table.io())) {
            OpenTable.forEach(
                    ManifestFiles.readDeleteManifest(
                            manifest, table.io(), table.metadata().specsById()),
                    action);
        }
    }
}
