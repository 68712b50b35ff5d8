package dev.tidewater.iceberg.internal.write;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * Runs of rows, set aside in a temporary file. Only its owner can read the file, and on Unix it has no name from the
 * moment that it is open, so not even a killed process leaves it behind.
 */
final class SpillFile implements AutoCloseable {
    private static final int WRITE_BYTES = 256 * 1024;
    private static final byte NULL = 0;
    private static final byte VALUE = 1;

    private final FileChannel channel;
    // Holds what has yet to be written. Reading empties it first, and then borrows it.
    private ByteBuffer buffer = allocate(2 * WRITE_BYTES);
    private long written;

    SpillFile() {
        try {
            this.channel = FileChannel.open(Files.createTempFile("tidewater-", ".rows"), READ, WRITE, DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Where the next run will start. */
    long length() {
        return written + buffer.position();
    }

    long retainedBytes() {
        return buffer.capacity();
    }

    /** Appends all rows of these columns as one run. */
    void append(List<Column> columns) {
        int rows = columns.get(0).size();
        reserve(Integer.BYTES).putInt(rows);
        for (Column column : columns) {
            for (int row = 0; row < rows; row++) {
                put(column, row);
            }
        }
        if (buffer.position() >= WRITE_BYTES) {
            writeBuffer();
        }
    }

    /** Appends a run's rows to the columns. */
    void read(long start, int length, List<Column> columns) {
        writeBuffer();
        reserve(length).limit(length);
        try {
            while (buffer.hasRemaining()) {
                if (channel.read(buffer, start + buffer.position()) < 0) {
                    throw new EOFException();
                }
            }
        } catch (IOException e) {
            throw failure(e);
        }
        int rows = buffer.flip().getInt();
        for (Column column : columns) {
            for (int row = 0; row < rows; row++) {
                take(column);
            }
        }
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

    private void put(Column column, int row) {
        ByteBuffer out = reserve(1 + Long.BYTES);
        if (column.isNull(row)) {
            out.put(NULL);
            return;
        }
        out.put(VALUE);
        if (column instanceof BytesColumn bytes) {
            int length = bytes.end(row) - bytes.start(row);
            out.putInt(length);
            reserve(length).put(bytes.bytes(), bytes.start(row), length);
        } else if (column instanceof LongColumn longs) {
            out.putLong(longs.get(row));
        } else if (column instanceof IntColumn ints) {
            out.putInt(ints.get(row));
        } else if (column instanceof DoubleColumn doubles) {
            out.putDouble(doubles.get(row));
        } else if (column instanceof FloatColumn floats) {
            out.putFloat(floats.get(row));
        } else if (column instanceof BooleanColumn booleans) {
            out.put((byte) (booleans.get(row) ? 1 : 0));
        } else {
            putNested(column, row);
        }
    }

    private void putNested(Column column, int row) {
        if (column instanceof RepeatedColumn runs) {
            buffer.putInt(runs.end(row) - runs.start(row));
            for (int entry = runs.start(row); entry < runs.end(row); entry++) {
                putRow(runs.children(), entry);
            }
        } else {
            putRow(((StructColumn) column).fields(), row);
        }
    }

    private void putRow(List<Column> columns, int row) {
        for (int i = 0; i < columns.size(); i++) {
            put(columns.get(i), row);
        }
    }

    private void take(Column column) {
        ByteBuffer in = buffer;
        if (in.get() == NULL) {
            column.appendNull();
        } else if (column instanceof BytesColumn bytes) {
            int length = in.getInt();
            bytes.append(in.array(), in.arrayOffset() + in.position(), length);
            in.position(in.position() + length);
        } else if (column instanceof LongColumn longs) {
            longs.append(in.getLong());
        } else if (column instanceof IntColumn ints) {
            ints.append(in.getInt());
        } else if (column instanceof DoubleColumn doubles) {
            doubles.append(in.getDouble());
        } else if (column instanceof FloatColumn floats) {
            floats.append(in.getFloat());
        } else if (column instanceof BooleanColumn booleans) {
            booleans.append(in.get() != 0);
        } else {
            takeNested(column);
        }
    }

    private void takeNested(Column column) {
        if (column instanceof RepeatedColumn runs) {
            for (int entries = buffer.getInt(); entries > 0; entries--) {
                takeRow(runs.children());
            }
            runs.endRow();
        } else {
            takeRow(((StructColumn) column).fields());
            ((StructColumn) column).endRow();
        }
    }

    private void takeRow(List<Column> columns) {
        for (int i = 0; i < columns.size(); i++) {
            take(columns.get(i));
        }
    }

    private ByteBuffer reserve(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = allocate(Math.addExact(buffer.position() + buffer.position() / 2, bytes))
                    .put(buffer.flip());
        }
        return buffer;
    }

    private void writeBuffer() {
        buffer.flip();
        try {
            while (buffer.hasRemaining()) {
                written += channel.write(buffer, written);
            }
        } catch (IOException e) {
            throw failure(e);
        }
        buffer.clear();
    }

    private static ByteBuffer allocate(int capacity) {
        return ByteBuffer.allocate(capacity).order(ByteOrder.nativeOrder());
    }

    private static UncheckedIOException failure(IOException cause) {
        return new UncheckedIOException(
                "Cannot set rows aside in java.io.tmpdir, " + System.getProperty("java.io.tmpdir"), cause);
    }
}
