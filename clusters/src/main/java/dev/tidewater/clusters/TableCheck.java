package dev.tidewater.clusters;

import dev.tidewater.iceberg.CatalogConnection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** Reads the job's table with Iceberg's own reader. */
final class TableCheck implements AutoCloseable {
    private final CatalogConnection lake;

    TableCheck(MainJob job) {
        lake = job.lake().open();
    }

    long rows() {
        if (!lake.catalog().tableExists(TableIdentifier.parse(MainJob.TABLE))) {
            return 0;
        }
        Snapshot current = lake.table(MainJob.TABLE).currentSnapshot();
        return current == null
                ? 0
                : Long.parseLong(current.summary().getOrDefault(SnapshotSummary.TOTAL_RECORDS_PROP, "0"));
    }

    /** Fails unless the table holds each of the first messages of {@link Clicks} once, and nothing else. */
    void requireExactlyOnce(long messages) {
        BitSet seen = new BitSet();
        try (CloseableIterable<Record> rows =
                IcebergGenerics.read(lake.table(MainJob.TABLE)).build()) {
            for (Record row : rows) {
                long n = (Long) row.getField("kafka_offset") * Clicks.PARTITIONS
                        + (Integer) row.getField("kafka_partition");
                if (n >= messages
                        || !row.getField("n").equals(n)
                        || !row.getField("url").equals(Clicks.url(n))) {
                    throw new IllegalStateException("This row is not the message at its offset: " + row);
                }
                if (seen.get((int) n)) {
                    throw new IllegalStateException("This row is in the table twice: " + row);
                }
                seen.set((int) n);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (seen.cardinality() != messages) {
            throw new IllegalStateException("Message " + seen.nextClearBit(0) + " is not in the table");
        }
    }

    @Override
    public void close() {
        lake.close();
    }
}
