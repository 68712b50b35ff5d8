package dev.tidewater.spi;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.column.Batch;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task's connection to a source. One thread uses it. After it has thrown, it is only closed. */
public interface SplitReader extends AutoCloseable {
    /** Adds ranges to read. None is empty, and none is of a split that this reader is still reading. */
    void assign(List<SplitRange> ranges);

    /**
     * Reads a little, waiting at most about this long for it. On return, the rows emitted for each split are exactly
     * those before the offset that it last advanced to. A range is done when it has advanced to its end.
     *
     * @throws BadRecordException naming the split and the offset
     * @throws TransientException if a new reader may succeed where this one failed
     */
    void poll(Duration timeout, Output output);

    @Override
    void close();

    /** Takes what a reader reads. */
    interface Output {
        /** Passes rows on, and counts them as read. The batch's columns are free again on return. */
        void emit(Batch batch);

        /** As {@link #emit(Batch)}, with what a sink may relay. The batch is empty if its records gave no rows. */
        default void emit(Batch batch, Envelopes envelopes) {
            if (batch.size() > 0) {
                emit(batch);
            }
        }

        /**
         * Reports a record that gives no row because it is bad. This throws the error, unless the pipeline keeps dead
         * letters; the reader then goes on with the next record.
         *
         * @param error names the split and the offset
         * @param envelope the record as it arrived, if the reader has it
         */
        default void reject(BadRecordException error, @Nullable Envelope envelope) {
            throw error;
        }

        /** Reports the next offset to read, at most the range's end, also when no row came of the offsets before it. */
        void advance(String split, long nextOffset);

        /** Whether a later reader may have to go on from an offset that this one advances to. A preview's never does. */
        default boolean storesProgress() {
            return true;
        }

        /** Adds to a counter. Tombstones are counted as read and dropped by counting them as tombstones alone. */
        void count(Counter counter, long amount);
    }
}
