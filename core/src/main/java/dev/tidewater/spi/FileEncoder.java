package dev.tidewater.spi;

import dev.tidewater.column.Batch;
import java.io.IOException;
import java.io.OutputStream;

/** Encodes rows of one schema as files, one file after another. One thread uses it. */
public interface FileEncoder extends AutoCloseable {
    /** What the files' names end in, with its dot. */
    String extension();

    /** Whether the format has compression of its own, so that its files must not be compressed as a whole. */
    boolean compressesItself();

    /** Starts a file in this stream, which the caller closes. */
    Content begin(OutputStream out) throws IOException;

    @Override
    void close();

    /** One file. To give it up, just drop it. */
    interface Content {
        /**
         * Adds rows.
         *
         * @param memoryLimit the bytes of heap that may still be held when this returns
         * @throws dev.tidewater.BadRecordException naming the record, the field and the cause; no row was then added
         */
        void write(Batch batch, long memoryLimit) throws IOException;

        /** About how many bytes of the file have yet to reach the stream. */
        long pendingBytes();

        /** Writes the rest of the file to the stream. */
        void finish() throws IOException;
    }
}
