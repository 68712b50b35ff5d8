package dev.tidewater.spi;

import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A {@link dev.tidewater.FileFormat} whose schema is settled. It gives each row of a file an offset, in a unit of its
 * own choice, and reads any range of them. It travels to the tasks, and threads share it.
 */
public interface FileDecoder extends Serializable {
    /** The most rows in a batch. */
    int BATCH_ROWS = 8192;

    /** A batch ends early once it has about this many bytes. */
    int BATCH_BYTES = 8 << 20;

    /** The names and types of the rows. */
    Schema schema();

    /** An offset above that of every row in the file. */
    long end(FileInput file) throws IOException;

    /** Starts to read the rows whose offsets are at least {@code from} and below {@code to}. */
    Cursor open(FileInput file, long from, long to) throws IOException;

    /** Takes a bad record whose end is known, so that reading could go on after it. */
    @FunctionalInterface
    interface Rejects {
        /**
         * Returns whether to go on. If not, the cursor throws its error.
         *
         * @param text is lent, and has an array; null for a record that is too long to hold
         */
        boolean take(long offset, String reason, @Nullable ByteBuffer text);
    }

    /** A place in a file, and the batch that was read last. One thread uses it. */
    interface Cursor extends Closeable {
        /**
         * Reads the next batch, which may be empty.
         *
         * @return the offset to go on from; the end of the range when it has no more rows
         * @throws dev.tidewater.BadRecordException naming the file and the place in it
         */
        long next() throws IOException;

        /** The same, offering the bad records that it can pass over. */
        default long next(Rejects rejects) throws IOException {
            return next();
        }

        /** The batch's columns, one for each top-level field of the schema. */
        List<Column> columns();

        /** The offset of each of the batch's rows. */
        LongColumn offsets();

        /** How many bytes were read for the batch. */
        long bytesRead();

        /** How many fields outside the schema the batch's rows had. */
        long skippedFields();
    }
}
