package dev.tidewater.spi;

import dev.tidewater.column.Batch;
import org.apache.iceberg.Schema;

/** A {@link dev.tidewater.Transform} at work in one task, on one thread. */
public interface Stage {
    /** The names and types of the rows that come out. */
    Schema schema();

    /**
     * Transforms a batch. The result may share columns with the input, and is valid until the next call.
     *
     * @throws dev.tidewater.BadRecordException from {@link Batch#badRecord}
     */
    Batch apply(Batch input);
}
