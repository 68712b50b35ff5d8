package dev.tidewater.column;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A column of {@code long}, of times and timestamps in their own unit, or of unscaled decimals of up to 18 digits. */
public final class LongColumn extends Column {
    private long[] values = new long[INITIAL_CAPACITY];

    /** Creates an empty column of {@code long}. */
    public LongColumn() {
        this(Types.LongType.get());
    }

    LongColumn(Type type) {
        super(type);
    }

    /** The value of a row that is not null. */
    public long get(int row) {
        return values[row];
    }

    /** The backing array, one slot per row. */
    public long[] values() {
        return values;
    }

    /** Appends a value. */
    public void append(long value) {
        if (size == values.length) {
            reserve(1);
        }
        values[size++] = value;
    }

    @Override
    public long dataBytes() {
        return (long) Long.BYTES * size;
    }

    @Override
    long capacityBytes() {
        return (long) Long.BYTES * values.length;
    }

    @Override
    void appendEmptySlot() {
        append(0);
    }

    @Override
    void appendSlots(Column source, int[] rows, int from, int to) {
        reserve(to - from);
        long[] input = ((LongColumn) source).values;
        long[] output = values;
        int next = size;
        for (int i = from; i < to; i++) {
            output[next++] = input[rows[i]];
        }
        size = next;
    }

    @Override
    void shrinkArrays() {
        values = Arrays.copyOf(values, size + INITIAL_CAPACITY);
    }

    @Override
    void writeSlots(int rows, IntFunction<ByteBuffer> room) {
        next(room, rows, Long.BYTES).asLongBuffer().put(values, 0, rows);
    }

    @Override
    void readSlots(int rows, ByteBuffer in) {
        reserve(rows);
        next(in, rows * Long.BYTES).asLongBuffer().get(values, size, rows);
        size += rows;
    }

    private void reserve(int more) {
        if (more > values.length - size) {
            values = Arrays.copyOf(values, grownCapacity(values.length, (long) size + more, Long.BYTES));
        }
    }
}
