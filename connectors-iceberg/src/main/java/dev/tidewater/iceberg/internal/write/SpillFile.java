package dev.tidewater.iceberg.internal.write;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tidewater.column.Column;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * Runs of rows, set aside in a temporary file. Only its owner can read the file, and on Unix it has no name from the
 * moment that it is open, so not even a killed process leaves it behind.
 */
public final class SpillFile implements AutoCloseable {
    private static final int WRITE_BYTES = 256 * 1024;

    private final FileChannel channel;
    // Holds what has yet to be written. Reading empties it first, and then borrows it.
    private final ColumnBuffer runs = new ColumnBuffer(2 * WRITE_BYTES);
    private long written;

    public SpillFile() {
        try {
            this.channel = FileChannel.open(Files.createTempFile("tidewater-", ".rows"), READ, WRITE, DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Where the next run will start. */
    public long length() {
        return written + runs.bytes().position();
    }

    long retainedBytes() {
        return runs.bytes().capacity();
    }

    /** Appends all rows of these columns as one run. */
    public void append(List<Column> columns) {
        runs.put(columns);
        if (runs.bytes().position() >= WRITE_BYTES) {
            writeBuffer();
        }
    }

    /** Appends a run's rows to the columns. */
    public void read(long start, int length, List<Column> columns) {
        writeBuffer();
        ByteBuffer buffer = runs.reserve(length).limit(length);
        try {
            while (buffer.hasRemaining()) {
                if (channel.read(buffer, start + buffer.position()) < 0) {
                    throw new EOFException();
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
        buffer.flip();
        runs.take(columns);
        buffer.clear();
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(SpillFile.class).warn("Cannot close a temporary file", e);
        }
    }

    private void writeBuffer() {
        ByteBuffer buffer = runs.bytes().flip();
        try {
            while (buffer.hasRemaining()) {
                written += channel.write(buffer, written);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        buffer.clear();
    }

    private static UncheckedIOException failure(IOException cause) {
        return new UncheckedIOException(
                "Cannot set rows aside in java.io.tmpdir, " + System.getProperty("java.io.tmpdir"), cause);
    }
}
