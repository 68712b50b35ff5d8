package dev.tidewater.benchmarks.consumer;

import dev.tidewater.benchmarks.contender.Catalogs;
import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.QuickSum;
import java.io.IOException;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** Reads every value of a table with Iceberg's generic reader, which applies its deletes, and saves their checksum. */
public final class FullScan {
    private FullScan() {}

    /** Takes a {@link Workload}. */
    public static void main(String[] args) throws IOException {
        Workload workload = Workload.fromArguments(args);
        Table table = Catalogs.open(workload.directory()).loadTable(Catalogs.TABLE);
        // A record may have more, such as the position that a delete needs.
        int columns = table.schema().columns().size();
        Checksum sum = Checksum.EMPTY;
        try (CloseableIterable<Record> rows =
                IcebergGenerics.read(table).reuseContainers().build()) {
            for (Record row : rows) {
                sum = sum.plus(new Checksum(1, QuickSum.hash(columns, row::get)));
            }
        }
        sum.save(workload.directory().resolve(Workload.SCANNED));
        System.exit(0);
    }
}
