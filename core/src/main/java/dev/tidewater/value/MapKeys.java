package dev.tidewater.value;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import java.util.Arrays;

/** Finds a key that a map has twice, in linear time. It compares values, so {@code "1"} and {@code "1.0"} can clash. */
public final class MapKeys {
    /** What {@link #repeatedRow} returns when all keys differ. */
    public static final int NONE = -1;

    // A row plus one, or zero for a free slot.
    private int[] slots = new int[0];

    /** Returns a row from this one on whose key an earlier such row has, or {@link #NONE}. */
    public int repeatedRow(Column keys, int firstRow) {
        int count = keys.size() - firstRow;
        if (count < 2) {
            return NONE;
        }
        int capacity = Integer.highestOneBit(count) * 4;
        if (slots.length < capacity) {
            slots = new int[capacity];
        }
        // Only the part in use is cleared, so one huge map does not slow the small ones after it.
        Arrays.fill(slots, 0, capacity, 0);
        for (int row = firstRow; row < keys.size(); row++) {
            int slot = (int) hash(keys, row) & (capacity - 1);
            for (; slots[slot] != 0; slot = (slot + 1) & (capacity - 1)) {
                if (same(keys, slots[slot] - 1, row)) {
                    return row;
                }
            }
            slots[slot] = row + 1;
        }
        return NONE;
    }

    private static long hash(Column keys, int row) {
        return keys instanceof BytesColumn text
                ? Hashes.of(text.bytes(), text.start(row), text.end(row))
                : Hashes.of(Hashes.of(bits(keys, row)));
    }

    private static boolean same(Column keys, int a, int b) {
        return keys instanceof BytesColumn text
                ? Arrays.equals(text.bytes(), text.start(a), text.end(a), text.bytes(), text.start(b), text.end(b))
                : bits(keys, a) == bits(keys, b);
    }

    private static long bits(Column keys, int row) {
        if (keys instanceof IntColumn ints) {
            return ints.get(row);
        }
        if (keys instanceof LongColumn longs) {
            return longs.get(row);
        }
        if (keys instanceof BooleanColumn booleans) {
            return booleans.get(row) ? 1 : 0;
        }
        return Double.doubleToLongBits(
                keys instanceof FloatColumn floats ? floats.get(row) : ((DoubleColumn) keys).get(row));
    }
}
