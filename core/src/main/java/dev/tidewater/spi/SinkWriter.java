package dev.tidewater.spi;

import dev.tidewater.column.Batch;
import java.io.Serializable;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Stages one task's rows. One thread uses it. It throws {@link TransientException} where a new writer may succeed.
 *
 * <p>After a {@link dev.tidewater.BadRecordException} it has taken nothing of that batch and can be used as before, so that
 * the record can be set aside. If it cannot undo its work, and after any other exception, it stays failed: it throws again
 * and never returns output.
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

    /**
     * Throws what {@link #write} would for a bad record, as far as it can tell, and takes nothing. It is asked first where
     * the rows of one record go to several routes.
     */
    default void check(Batch batch) {}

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
