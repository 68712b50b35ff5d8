package dev.tidewater.column;

import java.util.Arrays;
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
            offsets = Arrays.copyOf(offsets, grownCapacity(offsets.length, size + 2L, Integer.BYTES));
        }
        offsets[++size] = end;
    }

    final long lengthOf(int[] rows, int from, int to) {
        long length = 0;
        for (int i = from; i < to; i++) {
            length += end(rows[i]) - start(rows[i]);
        }
        return length;
    }
}
