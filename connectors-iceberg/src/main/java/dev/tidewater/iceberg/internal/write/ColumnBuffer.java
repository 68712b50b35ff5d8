package dev.tidewater.iceberg.internal.write;

import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Runs of rows as bytes, for a reader who knows their types. No table keeps them, so the layout may change. */
public final class ColumnBuffer {
    private ByteBuffer buffer;

    /** For writing. It grows as needed. */
    public ColumnBuffer(int capacity) {
        this.buffer = allocate(capacity);
    }

    /** For reading. */
    public ColumnBuffer(byte[] runs) {
        this.buffer = ByteBuffer.wrap(runs).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Valid until the next {@link #put(List)}. */
    public ByteBuffer bytes() {
        return buffer;
    }

    /** Appends all rows of these columns as one run. */
    public void put(List<Column> columns) {
        int rows = columns.get(0).size();
        reserve(Integer.BYTES).putInt(rows);
        Columns.writeRows(columns, rows, this::reserve);
    }

    /** Appends the next run's rows to the columns. */
    public void take(List<Column> columns) {
        Columns.readRows(columns, buffer.getInt(), buffer);
    }

    ByteBuffer reserve(int bytes) {
        if (buffer.remaining() < bytes) {
            buffer = allocate(Math.addExact(buffer.position() + buffer.position() / 2, bytes))
                    .put(buffer.flip());
        }
        return buffer;
    }

    private static ByteBuffer allocate(int capacity) {
        return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }
}
