package dev.tidewater.parquet.internal;

import dev.tidewater.column.Column;
import dev.tidewater.column.FloatColumn;

/** Floats, bit for bit. */
final class FloatValues extends Values {
    FloatValues(Leaf leaf) {
        super(leaf);
    }

    @Override
    void append(Column column, int from, int to) {
        float[] values = ((FloatColumn) column).values();
        boolean[] nulls = nullsOf(column);
        byte[] out = plain.reserve(bytesFor(column, from, to));
        int position = plain.size;
        for (int row = from; row < to; row++) {
            Bytes.putInt(out, position, Float.floatToRawIntBits(values[row]));
            position += nulls != null && nulls[row] ? 0 : Float.BYTES;
        }
        advanceTo(position);
    }

    @Override
    void summarize(Summary page) {
        byte[] bytes = plain.array;
        int min = Integer.MAX_VALUE;
        int max = Integer.MIN_VALUE;
        int nans = 0;
        for (int i = 0; i < count; i++) {
            int bits = Bytes.intAt(bytes, START + i * Float.BYTES);
            if (Float.isNaN(Float.intBitsToFloat(bits))) {
                nans++;
            } else {
                min = Math.min(min, sortable(bits));
                max = Math.max(max, sortable(bits));
            }
        }
        page.nans = nans;
        if (nans < count) {
            page.setBounds(Bytes.of(sortable(min), Float.BYTES), Bytes.of(sortable(max), Float.BYTES));
        }
    }

    /** Maps a float's bits to a number that sorts as the float does, with -0.0 below 0.0, and back. */
    static int sortable(int bits) {
        return bits ^ ((bits >> (Integer.SIZE - 1)) >>> 1);
    }

    @Override
    Dictionary newDictionary() {
        return new NumberDictionary(Float.BYTES);
    }
}
