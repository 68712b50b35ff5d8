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
        return new IcebergWriter(this, memoryLimit);
    }

    @Override
    public String toString() {
        return tableName;
    }
}
