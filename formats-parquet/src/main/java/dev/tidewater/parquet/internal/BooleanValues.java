package dev.tidewater.parquet.internal;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.Column;

/** Booleans, a bit each. */
final class BooleanValues extends Values {
    BooleanValues(Leaf leaf) {
        super(leaf);
    }

    @Override
    long bytesFor(Column column, int from, int to) {
        return (to - from) / Byte.SIZE + 1L;
    }

    @Override
    void append(Column column, int from, int to) {
        boolean[] values = ((BooleanColumn) column).values();
        boolean[] nulls = nullsOf(column);
        byte[] out = plain.reserve(bytesFor(column, from, to));
        int bit = count;
        int partial = bit % Byte.SIZE == 0 ? 0 : out[START + (bit >>> 3)];
        for (int row = from; row < to; row++) {
            if (nulls == null || !nulls[row]) {
                partial |= (values[row] ? 1 : 0) << (bit & 7);
                out[START + (bit >>> 3)] = (byte) partial;
                bit++;
                partial = (bit & 7) == 0 ? 0 : partial;
            }
        }
        count = bit;
        plain.size = START + (bit + 7 >>> 3);
    }

    @Override
    void summarize(Summary page) {
        int trues = 0;
        for (int i = START; i < plain.size; i++) {
            trues += Integer.bitCount(plain.array[i] & 0xFF);
        }
        page.setBounds(Bytes.of(trues == count ? 1 : 0, 1), Bytes.of(trues > 0 ? 1 : 0, 1));
    }
}
