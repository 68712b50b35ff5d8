package dev.tidewater.column;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.apache.iceberg.types.Type;

/** A column of {@code double}. */
public final class DoubleColumn extends Column {
    private double[] values = new double[INITIAL_CAPACITY];

    DoubleColumn(Type type) {
        super(type);
    }

    /** The value of a row that is not null. */
    public double get(int row) {
        return values[row];
    }

    /** The backing array, one slot per row. */
    public double[] values() {
        return values;
    }

    /** Appends a value. */
    public void append(double value) {
        if (size == values.length) {
            reserve(1);
        }
        values[size++] = value;
    }

    @Override
    public long dataBytes() {
        return (long) Double.BYTES * size;
    }

    @Override
    long capacityBytes() {
        return (long) Double.BYTES * values.length;
    }

    @Override
    void appendEmptySlot() {
        append(0);
    }

    @Override
    void appendSlots(Column source, int[] rows, int from, int to) {
        reserve(to - from);
        double[] input = ((DoubleColumn) source).values;
        double[] output = values;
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
        next(room, rows, Double.BYTES).asDoubleBuffer().put(values, 0, rows);
    }

    @Override
    void readSlots(int rows, ByteBuffer in) {
        reserve(rows);
        next(in, rows * Double.BYTES).asDoubleBuffer().get(values, size, rows);
        size += rows;
    }

    private void reserve(int more) {
        if (more > values.length - size) {
            values = Arrays.copyOf(values, grownCapacity(values.length, (long) size + more, Double.BYTES));
        }
    }
}
