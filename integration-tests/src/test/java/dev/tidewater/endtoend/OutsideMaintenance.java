package dev.tidewater.endtoend;

import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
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
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void compact(Table table) throws IOException {
        long snapshot = table.currentSnapshot().snapshotId();
        DataWriter<Record> writer = new GenericFileWriterFactory.Builder(table)
                .dataFileFormat(FileFormat.PARQUET)
                .build()
                .newDataWriter(OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile(), table.spec(), null);
        RewriteFiles rewrite = table.newRewrite().validateFromSnapshot(snapshot);
        try (writer;
                CloseableIterable<Record> rows =
                        IcebergGenerics.read(table).useSnapshot(snapshot).build();
                CloseableIterable<FileScanTask> files =
                        table.newScan().useSnapshot(snapshot).planFiles()) {
            rows.forEach(writer::write);
            files.forEach(task -> rewrite.deleteFile(task.file()));
        }
        rewrite.addFile(writer.toDataFile()).commit();
    }
}
