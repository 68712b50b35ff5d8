package dev.tidewater.column;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.apache.iceberg.types.Type;

/** A column of {@code boolean}. */
public final class BooleanColumn extends Column {
    private boolean[] values = new boolean[INITIAL_CAPACITY];

    BooleanColumn(Type type) {
        super(type);
    }

    /** The value of a row that is not null. */
    public boolean get(int row) {
        return values[row];
    }

    /** The backing array, one slot per row. */
    public boolean[] values() {
        return values;
    }

    /** Appends a value. */
    public void append(boolean value) {
        if (size == values.length) {
            reserve(1);
        }
        values[size++] = value;
    }

    @Override
    public long dataBytes() {
        return size;
    }

    @Override
    long capacityBytes() {
        return values.length;
    }

    @Override
    void appendEmptySlot() {
        append(false);
    }

    @Override
    void appendSlots(Column source, int[] rows, int from, int to) {
        reserve(to - from);
        boolean[] input = ((BooleanColumn) source).values;
        boolean[] output = values;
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
        writeFlags(values, rows, room.apply(rows));
    }

    @Override
    void readSlots(int rows, ByteBuffer in) {
        reserve(rows);
        readFlags(values, size, rows, in);
        size += rows;
    }

    private void reserve(int more) {
        if (more > values.length - size) {
            values = Arrays.copyOf(values, grownCapacity(values.length, (long) size + more, 1));
        }
    }
}
