package dev.tidewater.parquet.internal;

import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;

/** Longs, times, timestamps, and decimals of 10 to 18 digits. */
final class LongValues extends Values {
    LongValues(Leaf leaf) {
        super(leaf);
    }

    @Override
    void append(Column column, int from, int to) {
        long[] values = ((LongColumn) column).values();
        boolean[] nulls = nullsOf(column);
        byte[] out = plain.reserve(bytesFor(column, from, to));
        int position = plain.size;
        for (int row = from; row < to; row++) {
            Bytes.putLong(out, position, values[row]);
            position += nulls != null && nulls[row] ? 0 : Long.BYTES;
        }
        advanceTo(position);
    }

    @Override
    void summarize(Summary page) {
        byte[] bytes = plain.array;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            long value = Bytes.longAt(bytes, START + i * Long.BYTES);
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        page.setBounds(Bytes.of(min, Long.BYTES), Bytes.of(max, Long.BYTES));
    }

    @Override
    Dictionary newDictionary() {
        return new NumberDictionary(Long.BYTES);
    }
}
