package dev.tidewater.column;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.apache.iceberg.types.Type;

/** A column whose rows are runs of varying length in one shared store: bytes, list elements or map entries. */
public abstract sealed class OffsetColumn extends Column permits BytesColumn, RepeatedColumn {
    int[] offsets = new int[INITIAL_CAPACITY + 1];

    OffsetColumn(Type type) {
        super(type);
    }

    /** Row {@code i} runs from {@code offsets()[i]} up to {@code offsets()[i + 1]}. A null's run is empty. */
    public final int[] offsets() {
        return offsets;
    }

    /** Where this row's run starts. */
    public final int start(int row) {
        return offsets[row];
    }

    /** Where this row's run ends, exclusive. */
    public final int end(int row) {
        return offsets[row + 1];
    }

    @Override
    final void appendEmptySlot() {
        appendOffset(offsets[size]);
    }

    @Override
    void shrinkArrays() {
        offsets = Arrays.copyOf(offsets, size + INITIAL_CAPACITY + 1);
    }

    final void appendOffset(int end) {
        if (size + 1 == offsets.length) {
            reserveRows(1);
        }
        offsets[++size] = end;
    }

    /** Appends rows whose runs are as long as those of the source, and returns how much the store must take for them. */
    final int appendEnds(OffsetColumn source, int[] rows, int from, int to) {
        reserveRows(to - from);
        int[] input = source.offsets;
        int[] output = offsets;
        int shift = size + 1 - from;
        int start = output[size];
        long end = start;
        for (int i = from; i < to; i++) {
            end += input[rows[i] + 1] - input[rows[i]];
            output[i + shift] = (int) end;
        }
        checkCapacity(end);
        size += to - from;
        return (int) end - start;
    }

    final void writeEnds(int rows, IntFunction<ByteBuffer> room) {
        next(room, rows, Integer.BYTES).asIntBuffer().put(offsets, 1, rows);
    }

    /** As {@link #appendEnds}, for what {@link #writeEnds} wrote. */
    final int readEnds(int rows, ByteBuffer in) {
        reserveRows(rows);
        int start = offsets[size];
        next(in, rows * Integer.BYTES).asIntBuffer().get(offsets, size + 1, rows);
        for (int row = size + 1; row <= size + rows; row++) {
            offsets[row] += start;
        }
        int length = offsets[size + rows] - start;
        checkCapacity((long) start + length);
        size += rows;
        return length;
    }

    private void reserveRows(int more) {
        if (more >= offsets.length - size) {
            offsets = Arrays.copyOf(offsets, grownCapacity(offsets.length, size + 1L + more, Integer.BYTES));
        }
    }
}
