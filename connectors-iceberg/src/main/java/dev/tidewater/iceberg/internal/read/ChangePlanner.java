package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Changes.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.DeleteFileSet;

/** Finds the files in which a snapshot's changes lie, in the same order in every process and every run. */
final class ChangePlanner {
    // Deletes come first, so that the row which replaces a key's old one is the last word on it.
    private static final Comparator<FileChange> ORDER = Comparator.comparing(
                    (FileChange change) -> change.kind() != Kind.DELETE)
            .thenComparingLong(change -> DeleteIndex.sequenceOf(change.file()))
            .thenComparing(change -> change.file().location());

    private final TableName name;
    private final Manifests manifests = new Manifests();

    ChangePlanner(TableName name) {
        this.name = name;
    }

    /** All rows of a snapshot, as inserts. */
    List<FileChange> contents(Table table, Snapshot snapshot) {
        manifests.moveTo(table, snapshot);
        DeleteIndex deletes = new DeleteIndex(manifests.deleteFiles(table, snapshot), table.specs());
        List<FileChange> found = new ArrayList<>();
        manifests.forEachDataFile(
                table, snapshot, file -> found.add(new FileChange(Kind.INSERT, file, deletes.of(file), null)));
        found.sort(ORDER);
        return found;
    }

    /** What a snapshot does to the rows of its parent. */
    List<FileChange> changes(Table table, Snapshot snapshot) {
        if (DataOperations.REPLACE.equals(snapshot.operation())) {
            return List.of();
        }
        SnapshotChanges files =
                SnapshotChanges.builderFor(table).snapshot(snapshot).build();
        List<FileChange> found = new ArrayList<>();
        if (files.removedDataFiles().iterator().hasNext()
                || files.addedDeleteFiles().iterator().hasNext()
                || files.removedDeleteFiles().iterator().hasNext()) {
            compare(table, snapshot, files, found);
        } else {
            files.addedDataFiles().forEach(file -> found.add(new FileChange(Kind.INSERT, file, List.of(), null)));
        }
        found.sort(ORDER);
        return found;
    }

    private void compare(Table table, Snapshot snapshot, SnapshotChanges files, List<FileChange> found) {
        Snapshot parent = snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
        manifests.moveTo(table, parent == null ? snapshot : parent);
        DeleteFileSet now = DeleteFileSet.of(manifests.deleteFiles(table, snapshot));
        // The parent is the better witness: it knows which data file each removed delete file was for.
        DeleteFileSet earlier = parent == null
                ? withoutParent(table, snapshot, files, now)
                : DeleteFileSet.of(manifests.deleteFiles(table, parent));
        DeleteIndex before = new DeleteIndex(earlier, table.specs());
        DeleteIndex after = new DeleteIndex(now, table.specs());
        DeleteIndex gained = new DeleteIndex(files.addedDeleteFiles(), table.specs());
        DeleteIndex lost = new DeleteIndex(
                earlier.stream().filter(file -> !now.contains(file)).toList(), table.specs());

        Set<String> added = new HashSet<>();
        for (DataFile file : files.addedDataFiles()) {
            added.add(file.location());
            found.add(new FileChange(Kind.INSERT, file, after.of(file), null));
        }
        files.removedDataFiles().forEach(file -> found.add(new FileChange(Kind.DELETE, file, before.of(file), null)));
        manifests.forEachDataFile(table, snapshot, file -> {
            if (added.contains(file.location())) {
                return;
            }
            if (!gained.of(file).isEmpty()) {
                found.add(new FileChange(Kind.DELETE, file, before.of(file), after.of(file)));
            }
            // Nothing obliges a writer to keep what a delete file held that it replaces.
            if (!lost.of(file).isEmpty()) {
                found.add(new FileChange(Kind.INSERT, file, after.of(file), before.of(file)));
            }
        });
    }

    /** The delete files of a parent that has expired, which may or may not have taken its files with it. */
    private DeleteFileSet withoutParent(Table table, Snapshot snapshot, SnapshotChanges files, DeleteFileSet now) {
        DeleteFileSet earlier = DeleteFileSet.of(now);
        files.addedDeleteFiles().forEach(earlier::remove);
        for (DeleteFile removed : files.removedDeleteFiles()) {
            requireStillThere(table, snapshot, removed);
            earlier.add(removed);
        }
        files.removedDataFiles().forEach(removed -> requireStillThere(table, snapshot, removed));
        return earlier;
    }

    private void requireStillThere(Table table, Snapshot snapshot, ContentFile<?> removed) {
        if (!table.io().newInputFile(removed.location()).exists()) {
            throw new PipelineException("The pipeline stands after snapshot " + snapshot.parentId() + " of table "
                    + name + ", which has expired, and " + removed.location() + " with it. So the rows that snapshot "
                    + snapshot.snapshotId() + " deletes can no longer be read." + ChangeHistory.KEEP_LONGER
                    + ChangeHistory.HOW_TO_RESET);
        }
    }
}
