package dev.tidewater.spi;

import dev.tidewater.column.Batch;
import java.io.Serializable;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Stages one task's rows. One thread uses it. A writer that has thrown stays failed: it throws again and never returns
 * output. It throws {@link TransientException} where a new writer may succeed.
 */
public interface SinkWriter extends AutoCloseable {
    /**
     * Takes rows.
     *
     * @throws dev.tidewater.BadRecordException from {@link Batch#badRecord}
     */
    void write(Batch batch);

    /**
     * Takes rows, with the envelopes of the records that they came from. An empty batch may be of any schema.
     *
     * @return how many tombstones among those records it has relayed
     */
    default int write(Batch batch, Envelopes envelopes) {
        if (batch.size() > 0) {
            write(batch);
        }
        return 0;
    }

    /** Whether enough has been staged, such as a file of the target size, to commit before the interval is over. */
    boolean isFull();

    /** Makes all rows since the last flush durable, and hands them over. The writer can then take more. */
    List<Staged> flush();

    /** Deletes, as far as it can, what was written since the last flush. */
    @Override
    void close();

    /** Travels from the coordinator to the tasks. */
    interface Factory extends Serializable {
        /**
         * Opens a writer whose output has names that no other writer ever uses.
         *
         * @param memoryLimit the bytes of heap that the writer may hold, which falls and rises as others open and close
         */
        SinkWriter open(LongSupplier memoryLimit);
    }
}
