package dev.tidewater.endtoend;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FanoutDataWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** Someone else's jobs, on Iceberg's API alone. */
public final class OutsideMaintenance {
    private OutsideMaintenance() {}

    /** Expires every snapshot but the last, and deletes the files that only those reach. */
    public static void expire(Table table) {
        table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
    }

    /** Rewrites the live rows into one file for each partition. */
    public static void compact(Table table) {
        long snapshot = table.currentSnapshot().snapshotId();
        FanoutDataWriter<Record> writer = new FanoutDataWriter<>(
                new GenericFileWriterFactory.Builder(table)
                        .dataFileFormat(FileFormat.PARQUET)
                        .build(),
                OutputFileFactory.builderFor(table, 0, 0).build(),
                table.io(),
                Long.MAX_VALUE);
        PartitionKey partition = new PartitionKey(table.spec(), table.schema());
        RewriteFiles rewrite = table.newRewrite().validateFromSnapshot(snapshot);
        int replaced = 0;
        try (writer;
                CloseableIterable<Record> rows =
                        IcebergGenerics.read(table).useSnapshot(snapshot).build();
                CloseableIterable<FileScanTask> files =
                        table.newScan().useSnapshot(snapshot).planFiles()) {
            for (Record row : rows) {
                partition.partition(row);
                writer.write(row, table.spec(), partition);
            }
            for (FileScanTask task : files) {
                rewrite.deleteFile(task.file());
                replaced++;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (replaced > 0) {
            writer.result().dataFiles().forEach(rewrite::addFile);
            rewrite.commit();
        }
    }
}
