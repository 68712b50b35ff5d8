package dev.tidewater.value;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import org.apache.iceberg.types.Types;

/** Reads {@code decimal} exactly: it neither rounds nor passes through a double. */
final class DecimalParser extends FractionParser {
    private final int precision;
    private final int scale;

    DecimalParser(Types.DecimalType type) {
        super(type);
        this.precision = type.precision();
        this.scale = type.scale();
    }

    @Override
    boolean storeExact(Column column, boolean negative, long digits, int fraction) {
        int zeros = scale - fraction;
        int room = Math.min(precision, Numerals.SAFE_DIGITS) - zeros;
        if (zeros < 0 || room < 0 || digits >= Numerals.powerOfTen(room)) {
            return false;
        }
        long unscaled = (negative ? -digits : digits) * Numerals.powerOfTen(zeros);
        store(column, unscaled < 0 ? -1 : 0, unscaled);
        return true;
    }

    @Override
    void parse(Column column, byte[] bytes, int from, int to) {
        if (tookWhole(column, bytes, from, to)) {
            return;
        }
        long shape = Numerals.shape(bytes, from, to);
        if (shape == Numerals.MALFORMED) {
            throw refuse(bytes, from, to);
        }
        if (!Numerals.isWhole(from, shape, scale)) {
            throw refuse(bytes, from, to, "it would have to be rounded");
        }
        int end = Numerals.significantEnd(shape);
        int zeros = end == from ? 0 : Numerals.power(shape) + scale;
        long high = 0;
        long low = 0;
        int digits = 0;
        for (int at = from; at < end || zeros-- > 0; at++) {
            int digit = at < end ? bytes[at] - '0' : 0;
            // Signs and the point lie below '0'.
            if (digit > 0 || (digit == 0 && digits > 0)) {
                if (++digits > precision) {
                    throw refuse(bytes, from, to, Numerals.OUT_OF_RANGE);
                }
                high = digits <= Numerals.SAFE_DIGITS ? 0 : high * 10 + carry(low, digit);
                low = low * 10 + digit;
            }
        }
        if (bytes[from] == '-') {
            store(column, low == 0 ? -high : ~high, -low);
        } else {
            store(column, high, low);
        }
    }

    /** The bits above the lowest 64 of ten times an unsigned number, plus a digit. */
    private static long carry(long low, int digit) {
        return ((low >>> Integer.SIZE) * 10 + (((low & 0xFFFFFFFFL) * 10 + digit) >>> Integer.SIZE)) >>> Integer.SIZE;
    }

    private static void store(Column column, long high, long low) {
        if (column instanceof LongColumn narrow) {
            narrow.append(low);
        } else {
            appendBigEndian((BytesColumn) column, high, low);
        }
    }
}
