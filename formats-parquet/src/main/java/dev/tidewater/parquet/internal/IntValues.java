package dev.tidewater.parquet.internal;

import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;

/** Ints, dates, and decimals of up to nine digits. */
final class IntValues extends Values {
    IntValues(Leaf leaf) {
        super(leaf);
    }

    @Override
    void append(Column column, int from, int to) {
        if (column instanceof LongColumn decimals) {
            appendDecimals(decimals, from, to);
            return;
        }
        int[] values = ((IntColumn) column).values();
        boolean[] nulls = nullsOf(column);
        byte[] out = plain.reserve(bytesFor(column, from, to));
        int position = plain.size;
        for (int row = from; row < to; row++) {
            Bytes.putInt(out, position, values[row]);
            position += nulls != null && nulls[row] ? 0 : Integer.BYTES;
        }
        advanceTo(position);
    }

    private void appendDecimals(LongColumn column, int from, int to) {
        for (int row = from; row < to; row++) {
            if (!column.isNull(row)) {
                long unscaled = column.get(row);
                if (unscaled != (int) unscaled) {
                    throw misfit();
                }
                plain.writeInt((int) unscaled);
                count++;
            }
        }
    }

    @Override
    void summarize(Summary page) {
        byte[] bytes = plain.array;
        int min = Integer.MAX_VALUE;
        int max = Integer.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            int value = Bytes.intAt(bytes, START + i * Integer.BYTES);
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        page.setBounds(Bytes.of(min, Integer.BYTES), Bytes.of(max, Integer.BYTES));
    }

    @Override
    Dictionary newDictionary() {
        return new NumberDictionary(Integer.BYTES);
    }
}
