package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.iceberg.internal.write.Destination;
import dev.tidewater.spi.SinkWriter;
import java.util.function.LongSupplier;

/**
 * What a task needs in order to stage an upsert.
 *
 * @param destination planned for the {@linkplain UpsertColumns#stored() stored columns}
 */
public record UpsertWriters(Destination destination, UpsertColumns columns) implements SinkWriter.Factory {
    @Override
    public SinkWriter open(LongSupplier memoryLimit) {
        return new UpsertWriter(destination, columns, memoryLimit);
    }
}
