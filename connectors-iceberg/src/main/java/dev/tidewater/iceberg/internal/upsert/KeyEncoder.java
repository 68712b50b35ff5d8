package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import java.util.List;
import org.apache.iceberg.types.Type.TypeID;

/**
 * Turns the values of some columns into bytes that are equal only if the values are, and that stay the same when a
 * column is widened. Those of a single column also sort as its values do, with null first.
 */
final class KeyEncoder {
    static final byte NULL = 0;
    private static final byte VALUE = 1;
    /** No key begins with this, so it can begin the names under which a key's further rows are indexed. */
    static final byte DUPLICATE = 2;

    private static final int MOST_FIXED_BYTES = 1 + Integer.BYTES + BytesColumn.WIDE_DECIMAL_BYTES;

    private KeyEncoder() {}

    /** Appends one value for each row, which is empty if there are no columns. */
    static void encode(List<Column> columns, int rows, BytesColumn target) {
        Column[] parts = columns.toArray(Column[]::new);
        for (int row = 0; row < rows; row++) {
            int end = target.nextStart();
            for (int i = 0; i < parts.length; i++) {
                end = put(parts[i], row, i == parts.length - 1, target, end);
            }
            target.endRow(end);
        }
    }

    private static int put(Column column, int row, boolean isLast, BytesColumn target, int start) {
        byte[] bytes = target.reserveAt(start, MOST_FIXED_BYTES);
        int at = start + 1;
        if (column.isNull(row)) {
            bytes[start] = NULL;
            return at;
        }
        bytes[start] = VALUE;
        boolean isDecimal = column.type().typeId() == TypeID.DECIMAL;
        if (column instanceof BytesColumn text) {
            if (!isLast) {
                Words.putInt(bytes, at, text.end(row) - text.start(row));
                at += Integer.BYTES;
            }
            int end = target.writeAt(at, text.bytes(), text.start(row), text.end(row));
            if (isDecimal) {
                target.bytes()[at] ^= Byte.MIN_VALUE;
            }
            return end;
        }
        long value = sortable(column, row);
        if (isDecimal) {
            // As a decimal of over 18 digits would be.
            if (!isLast) {
                Words.putInt(bytes, at, BytesColumn.WIDE_DECIMAL_BYTES);
                at += Integer.BYTES;
            }
            Words.putLong(bytes, at, (value >> 63) ^ Long.MIN_VALUE);
            Words.putLong(bytes, at + Long.BYTES, value);
            return at + BytesColumn.WIDE_DECIMAL_BYTES;
        }
        Words.putLong(bytes, at, value ^ Long.MIN_VALUE);
        return at + Long.BYTES;
    }

    private static long sortable(Column column, int row) {
        if (column instanceof LongColumn longs) {
            return longs.get(row);
        }
        if (column instanceof IntColumn ints) {
            return ints.get(row);
        }
        if (column instanceof BooleanColumn booleans) {
            return booleans.get(row) ? 1 : 0;
        }
        double number = column instanceof FloatColumn floats ? floats.get(row) : ((DoubleColumn) column).get(row);
        // Adding zero makes the two zeros one.
        long bits = Double.doubleToLongBits(number + 0.0);
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }
}
