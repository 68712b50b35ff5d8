package dev.tidewater.singlestore.internal.write;

import dev.tidewater.column.Batch;
import dev.tidewater.spi.PositionConflictException;
import java.util.Set;

/** The rows of one task since its last commit, on their way into a transaction. */
interface Rows extends AutoCloseable {
    /** Takes all of a batch, or none of it if a record is bad. */
    void add(Batch batch);

    boolean isFull();

    /**
     * Puts the rest of the rows into the transaction, which is open and holds the position on return.
     *
     * @return the bytes of all rows since the last call
     */
    long finish();

    @Override
    void close();

    /** The task's transaction. */
    interface Transaction {
        /** Begins it, unless it is open. */
        void begin();

        /**
         * Begins it and locks the position, unless it has.
         *
         * @throws PositionConflictException if a later claim has fenced the task
         */
        void lock();

        /** The splits that the position knows of, once it is locked. */
        Set<String> splits();
    }
}
