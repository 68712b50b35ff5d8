package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.contender.PlainFileIO;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;

/** The data files of a table's current snapshot, and the rows and bytes that its manifests give for them. */
record StoredFiles(List<String> paths, long rows, long bytes) {
    /** Refuses a table with delete files, since its data files alone do not tell its rows. */
    static StoredFiles of(Table table) throws IOException {
        List<String> paths = new ArrayList<>();
        long rows = 0;
        long bytes = 0;
        try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
            for (FileScanTask task : tasks) {
                Destination.require(table.location(), "delete files", List.of(), task.deletes());
                paths.add(PlainFileIO.fileAt(task.file().location()).getPath());
                rows += task.file().recordCount();
                bytes += task.file().fileSizeInBytes();
            }
        }
        return new StoredFiles(paths, rows, bytes);
    }
}
