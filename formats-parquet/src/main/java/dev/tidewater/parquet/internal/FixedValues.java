package dev.tidewater.parquet.internal;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import java.util.Arrays;
import org.apache.iceberg.types.Type.TypeID;

/** UUIDs, fixed-length binaries, and decimals of over 18 digits, which are cut to the bytes that their precision needs. */
final class FixedValues extends Values {
    FixedValues(Leaf leaf) {
        super(leaf);
    }

    @Override
    void append(Column column, int from, int to) {
        BytesColumn values = (BytesColumn) column;
        byte[] bytes = values.bytes();
        int width = leaf.width;
        int padding = leaf.isDecimal ? BytesColumn.WIDE_DECIMAL_BYTES - width : 0;
        byte[] out = plain.reserve(bytesFor(column, from, to));
        int position = plain.size;
        for (int row = from; row < to; row++) {
            if (!values.isNull(row)) {
                int start = values.start(row) + padding;
                if (values.end(row) - start != width || !isSignExtension(bytes, start - padding, start)) {
                    throw misfit();
                }
                BytesColumn.copy(bytes, start, out, position, width);
                position += width;
                count++;
            }
        }
        plain.size = position;
    }

    private static boolean isSignExtension(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            if (bytes[i] != bytes[to] >> 7) {
                return false;
            }
        }
        return true;
    }

    @Override
    void summarize(Summary page) {
        byte[] bytes = plain.array;
        int width = leaf.width;
        int min = START;
        int max = START;
        for (int position = START + width; position < plain.size; position += width) {
            if (compare(bytes, position, bytes, min, leaf) < 0) {
                min = position;
            } else if (compare(bytes, position, bytes, max, leaf) > 0) {
                max = position;
            }
        }
        if (leaf.type.typeId() == TypeID.UUID) {
            for (int position = START; position < plain.size; position += width) {
                page.uuidSigns |= 1 << ((bytes[position] >> 7 & 2) | (bytes[position + Long.BYTES] >> 7 & 1));
            }
        }
        page.setBounds(Arrays.copyOfRange(bytes, min, min + width), Arrays.copyOfRange(bytes, max, max + width));
    }

    /** Compares as unsigned bytes, but for a decimal's sign. */
    static int compare(byte[] left, int leftStart, byte[] right, int rightStart, Leaf leaf) {
        int mask = leaf.isDecimal ? -1 : 0xFF;
        int first = (left[leftStart] & mask) - (right[rightStart] & mask);
        return first != 0
                ? first
                : Arrays.compareUnsigned(
                        left, leftStart, leftStart + leaf.width, right, rightStart, rightStart + leaf.width);
    }
}
