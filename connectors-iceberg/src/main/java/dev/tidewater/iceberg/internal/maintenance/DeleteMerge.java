package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.iceberg.internal.read.WholeFiles;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import dev.tidewater.spi.Workers;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DeleteFileSet;

/**
 * Replaces the many position delete files of data files that stay with one for each, and drops delete files that apply
 * to no data file. It reads and writes no data file.
 */
final class DeleteMerge {
    private DeleteMerge() {}

    /** The heavy part, which may run in another process. */
    private record Merge(WholeFiles files, Layout layout, List<FileScanTask> tasks) implements Workers.Work<Merged> {
        @Override
        public Merged run(BooleanSupplier cancelled) {
            Merged merged = new Merged(new HashMap<>());
            try (WholeFiles.Reader reader = files.open(layout.schema())) {
                DeleteLoader loader = WholeFiles.deleteLoader(reader.io());
                for (FileScanTask task : tasks) {
                    Rewrite.giveUpIf(cancelled);
                    BitSet positions = new BitSet();
                    loader.loadPositionDeletes(byPosition(task), task.file().location())
                            .forEach(PositionDeletes.marking(positions, task.file(), 0));
                    if (!positions.isEmpty()) {
                        merged.byDataFile()
                                .put(
                                        task.file().location(),
                                        PositionDeletes.write(
                                                layout, reader.io(), task.spec(), task.file(), positions));
                    }
                }
            }
            return merged;
        }

        @Override
        public String toString() {
            return "Merge of position deletes";
        }
    }

    private record Merged(Map<String, DeleteFile> byDataFile) implements Serializable {}

    /** Returns whether what it found is committed. */
    static boolean run(Compaction compaction, Layout layout, Inventory inventory) {
        OpenTable table = compaction.table();
        DeleteFileSet removed = DeleteFileSet.create();
        Inventory.forEachDeleteFile(table, inventory.snapshot, deletes -> {
            if (!inventory.deletesInUse.contains(deletes)) {
                removed.add(deletes.copy());
            }
        });
        // From format version 3 on, a data file has one deletion vector, which its writers keep merged.
        List<FileScanTask> tasks = layout.hasLineage() ? List.of() : choose(inventory, compaction.effort());
        tasks.forEach(task -> removed.addAll(byPosition(task)));
        if (removed.isEmpty()) {
            return true;
        }
        Map<String, DeleteFile> added = tasks.isEmpty()
                ? Map.of()
                : compaction
                        .workers()
                        .run(List.of(new Merge(compaction.filesOf(tasks), layout, tasks)), compaction.cancelled())
                        .get(0)
                        .byDataFile();
        Optional<Map<String, String>> summary = table.inTurn(current -> {
            RewriteFiles rewrite =
                    current.newRewrite().toBranch(table.settings().mode().branch());
            removed.forEach(rewrite::deleteFile);
            added.values().forEach(deletes -> rewrite.addFile(deletes, inventory.snapshot.sequenceNumber()));
            return table.commit(rewrite, inventory.snapshot);
        });
        summary.ifPresentOrElse(
                done -> compaction.tally().committed(done, 0),
                () -> StagedFiles.deleteQuietly(
                        table.io(),
                        added.values().stream().map(DeleteFile::location).toList()));
        return summary.isPresent();
    }

    /** A delete file that several data files share can go only if all of them get their own. */
    private static List<FileScanTask> choose(Inventory inventory, Effort effort) {
        List<FileScanTask> chosen = new ArrayList<>();
        for (List<FileScanTask> partition : inventory.partitions.values()) {
            List<FileScanTask> crowded = partition.stream()
                    .filter(task -> byPosition(task).size() >= effort.deleteFiles)
                    .toList();
            List<FileScanTask> merged = crowded.stream().anyMatch(DeleteMerge::sharesDeletes)
                    ? partition.stream()
                            .filter(task -> !byPosition(task).isEmpty())
                            .toList()
                    : crowded;
            if (merged.stream().allMatch(Tiers::isCountable)) {
                chosen.addAll(merged);
            }
        }
        return chosen;
    }

    private static boolean sharesDeletes(FileScanTask task) {
        return !byPosition(task).stream().allMatch(ContentFileUtil::isFileScoped);
    }

    private static List<DeleteFile> byPosition(FileScanTask task) {
        return task.deletes().stream()
                .filter(deletes -> deletes.content() == FileContent.POSITION_DELETES)
                .toList();
    }
}
