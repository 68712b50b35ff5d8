package dev.tidewater.benchmarks;

import dev.tidewater.benchmarks.contender.PlainFileIO;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;

/** The data files of a snapshot, as its manifests give them. */
record StoredFiles(List<DataFile> files) {
    /** Those of the current snapshot. */
    static StoredFiles of(Table table) throws IOException {
        return of(table.newScan());
    }

    /** Refuses a table with delete files, since its data files alone do not tell its rows. */
    static StoredFiles of(TableScan scan) throws IOException {
        List<DataFile> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
            for (FileScanTask task : tasks) {
                Destination.require(scan.table().location(), "delete files", List.of(), task.deletes());
                files.add(task.file());
            }
        }
        return new StoredFiles(files);
    }

    /** Where a local file is. */
    static String pathOf(DataFile file) {
        return PlainFileIO.fileAt(file.location()).getPath();
    }

    List<String> paths() {
        return files.stream().map(StoredFiles::pathOf).toList();
    }

    long rows() {
        return files.stream().mapToLong(DataFile::recordCount).sum();
    }

    long bytes() {
        return files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
    }
}
