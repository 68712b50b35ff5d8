package dev.tidewater.parquet.internal;

import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;

/** Doubles, bit for bit. */
final class DoubleValues extends Values {
    DoubleValues(Leaf leaf) {
        super(leaf);
    }

    @Override
    void append(Column column, int from, int to) {
        double[] values = ((DoubleColumn) column).values();
        boolean[] nulls = nullsOf(column);
        byte[] out = plain.reserve(bytesFor(column, from, to));
        int position = plain.size;
        for (int row = from; row < to; row++) {
            Bytes.putLong(out, position, Double.doubleToRawLongBits(values[row]));
            position += nulls != null && nulls[row] ? 0 : Double.BYTES;
        }
        advanceTo(position);
    }

    @Override
    void summarize(Summary page) {
        byte[] bytes = plain.array;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        int nans = 0;
        for (int i = 0; i < count; i++) {
            long bits = Bytes.longAt(bytes, START + i * Double.BYTES);
            if (Double.isNaN(Double.longBitsToDouble(bits))) {
                nans++;
            } else {
                min = Math.min(min, sortable(bits));
                max = Math.max(max, sortable(bits));
            }
        }
        page.nans = nans;
        if (nans < count) {
            page.setBounds(Bytes.of(sortable(min), Double.BYTES), Bytes.of(sortable(max), Double.BYTES));
        }
    }

    /** Maps a double's bits to a number that sorts as the double does, with -0.0 below 0.0, and back. */
    static long sortable(long bits) {
        return bits ^ ((bits >> (Long.SIZE - 1)) >>> 1);
    }

    @Override
    Dictionary newDictionary() {
        return new NumberDictionary(Double.BYTES);
    }
}
