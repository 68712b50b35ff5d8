package dev.tidewater.iceberg.internal.write;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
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
        put(columns, 0, rows);
    }

    /** Appends the next run's rows to the columns. */
    public void take(List<Column> columns) {
        take(columns, buffer.getInt());
    }

    /** Each column is a series of stretches without a null, each after its length, with one null between any two. */
    private void put(List<Column> columns, int from, int to) {
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            int start = from;
            while (start < to) {
                int end = column.nullCount() == 0 ? to : start;
                while (end < to && !column.isNull(end)) {
                    end++;
                }
                reserve(Integer.BYTES).putInt(end - start);
                putValues(column, start, end);
                start = end + 1;
            }
        }
    }

    private void putValues(Column column, int from, int to) {
        ByteBuffer out = reserve(Math.multiplyExact(to - from, Long.BYTES));
        if (column instanceof BytesColumn bytes) {
            putBytes(bytes, from, to);
        } else if (column instanceof LongColumn longs) {
            for (int row = from; row < to; row++) {
                out.putLong(longs.get(row));
            }
        } else if (column instanceof IntColumn ints) {
            for (int row = from; row < to; row++) {
                out.putInt(ints.get(row));
            }
        } else if (column instanceof DoubleColumn doubles) {
            for (int row = from; row < to; row++) {
                out.putDouble(doubles.get(row));
            }
        } else if (column instanceof FloatColumn floats) {
            for (int row = from; row < to; row++) {
                out.putFloat(floats.get(row));
            }
        } else if (column instanceof BooleanColumn booleans) {
            for (int row = from; row < to; row++) {
                out.put((byte) (booleans.get(row) ? 1 : 0));
            }
        } else {
            putNested(column, from, to);
        }
    }

    private void putBytes(BytesColumn column, int from, int to) {
        int start = column.start(from);
        int length = column.start(to) - start;
        ByteBuffer out = reserve(Math.toIntExact(length + (to - from + 1L) * Integer.BYTES));
        out.putInt(length).put(column.bytes(), start, length);
        for (int row = from; row < to; row++) {
            out.putInt(column.end(row) - start);
        }
    }

    private void putNested(Column column, int from, int to) {
        for (int row = from; row < to; row++) {
            if (column instanceof RepeatedColumn runs) {
                reserve(Integer.BYTES).putInt(runs.end(row) - runs.start(row));
                put(runs.children(), runs.start(row), runs.end(row));
            } else {
                put(((StructColumn) column).fields(), row, row + 1);
            }
        }
    }

    private void take(List<Column> columns, int rows) {
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            int left = rows;
            while (left > 0) {
                int values = buffer.getInt();
                takeValues(column, values);
                if (values < left) {
                    column.appendNull();
                }
                left -= values + 1;
            }
        }
    }

    private void takeValues(Column column, int count) {
        ByteBuffer in = buffer;
        if (column instanceof BytesColumn bytes) {
            takeBytes(bytes, count);
        } else if (column instanceof LongColumn longs) {
            for (int i = 0; i < count; i++) {
                longs.append(in.getLong());
            }
        } else if (column instanceof IntColumn ints) {
            for (int i = 0; i < count; i++) {
                ints.append(in.getInt());
            }
        } else if (column instanceof DoubleColumn doubles) {
            for (int i = 0; i < count; i++) {
                doubles.append(in.getDouble());
            }
        } else if (column instanceof FloatColumn floats) {
            for (int i = 0; i < count; i++) {
                floats.append(in.getFloat());
            }
        } else if (column instanceof BooleanColumn booleans) {
            for (int i = 0; i < count; i++) {
                booleans.append(in.get() != 0);
            }
        } else {
            takeNested(column, count);
        }
    }

    private void takeBytes(BytesColumn column, int count) {
        int start = column.nextStart();
        int length = buffer.getInt();
        buffer.get(column.reserve(length), start, length);
        for (int i = 0; i < count; i++) {
            column.endRow(start + buffer.getInt());
        }
    }

    private void takeNested(Column column, int count) {
        for (int i = 0; i < count; i++) {
            if (column instanceof RepeatedColumn runs) {
                take(runs.children(), buffer.getInt());
                runs.endRow();
            } else {
                take(((StructColumn) column).fields(), 1);
                ((StructColumn) column).endRow();
            }
        }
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
