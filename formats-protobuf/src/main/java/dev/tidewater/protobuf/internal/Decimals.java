package dev.tidewater.protobuf.internal;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import dev.tidewater.value.Words;

/** The unscaled values of decimal columns, as their upper and lower 64 bits. */
final class Decimals {
    private Decimals() {}

    static void append(Column column, long high, long low) {
        if (column instanceof LongColumn narrow) {
            narrow.append(low);
            return;
        }
        BytesColumn wide = (BytesColumn) column;
        int at = wide.nextStart();
        byte[] bytes = wide.reserve(BytesColumn.WIDE_DECIMAL_BYTES);
        Words.set(bytes, at, Long.reverseBytes(high));
        Words.set(bytes, at + Long.BYTES, Long.reverseBytes(low));
        wide.endRow(at + BytesColumn.WIDE_DECIMAL_BYTES);
    }

    static long high(BytesColumn wide, int row) {
        return Long.reverseBytes(Words.get(wide.bytes(), wide.start(row)));
    }

    static long low(BytesColumn wide, int row) {
        return Long.reverseBytes(Words.get(wide.bytes(), wide.start(row) + Long.BYTES));
    }
}
