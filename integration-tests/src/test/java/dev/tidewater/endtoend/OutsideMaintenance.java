package dev.tidewater.endtoend;

import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FanoutDataWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** Someone else's job, on Iceberg's API alone: compacts the table to one file, and expires every other snapshot. */
final class OutsideMaintenance implements Runnable {
    private final IcebergCatalog lake;
    private final AtomicInteger rounds = new AtomicInteger();

    OutsideMaintenance(IcebergCatalog lake) {
        this.lake = lake;
    }

    /** How many times both steps went through. */
    int rounds() {
        return rounds.get();
    }

    @Override
    public void run() {
        try (CatalogConnection connection = lake.open()) {
            Table table = connection.table(Orders.TABLE);
            compact(table);
            table.expireSnapshots()
                    .expireOlderThan(Long.MAX_VALUE)
                    .retainLast(1)
                    .commit();
            rounds.incrementAndGet();
        } catch (CommitFailedException lostTheRace) {
            // The stream won every one of Iceberg's retries; the next round starts over.
            return;
        }
    }

    /** Rewrites the live rows into one file for each partition. */
    static void compact(Table table) {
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
