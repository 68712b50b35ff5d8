package dev.tidewater.iceberg.internal.write;

import dev.tidewater.iceberg.internal.catalog.Faults;
import dev.tidewater.spi.SinkWriter;
import java.util.function.LongSupplier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * What a task needs in order to write a table's files. It never talks to the catalog.
 *
 * @param manifestPrefix the start of a location among the table's metadata files
 */
public record Destination(
        String tableName,
        String tableUuid,
        WritePlan plan,
        FileIO io,
        LocationProvider locations,
        String manifestPrefix,
        Faults faults)
        implements SinkWriter.Factory {
    @Override
    public SinkWriter open(LongSupplier memoryLimit) {
        return new IcebergWriter(this, memoryLimit, null);
    }

    /** Opens a writer that tells where each row went. */
    public SinkWriter open(LongSupplier memoryLimit, Placements placements) {
        return new IcebergWriter(this, memoryLimit, placements);
    }

    /** The same table, for other rows or in another state. */
    public Destination with(WritePlan newPlan) {
        return new Destination(tableName, tableUuid, newPlan, io, locations, manifestPrefix, faults);
    }

    @Override
    public String toString() {
        return tableName;
    }
}
