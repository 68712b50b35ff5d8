package dev.tidewater.value;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import org.apache.iceberg.types.Type;

/** Reads {@code float} and {@code double}: the nearest value to a number, or NaN or an infinity by name. */
final class FloatingPointParser extends FractionParser {
    private static final long MAX_EXACT_FLOAT = 1 << 24;
    private static final int MAX_EXACT_FLOAT_POWER = 10;

    FloatingPointParser(Type type) {
        super(type);
    }

    /** The digits and the power of ten are both exact in the column's type, so their quotient is correctly rounded. */
    @Override
    boolean storeExact(Column column, boolean negative, long digits, int fraction) {
        if (column instanceof DoubleColumn doubles) {
            double value = (double) digits / Numerals.powerOfTen(fraction);
            doubles.append(negative ? -value : value);
        } else if (digits <= MAX_EXACT_FLOAT && fraction <= MAX_EXACT_FLOAT_POWER) {
            float value = (float) digits / Numerals.powerOfTen(fraction);
            ((FloatColumn) column).append(negative ? -value : value);
        } else {
            return false;
        }
        return true;
    }

    @Override
    void parse(Column column, byte[] bytes, int from, int to) {
        if (tookWhole(column, bytes, from, to)) {
            return;
        }
        long shape = Numerals.shape(bytes, from, to);
        if (shape == Numerals.MALFORMED) {
            store(column, byName(bytes, from, to));
            return;
        }
        double value = column instanceof DoubleColumn
                ? JavaDoubleParser.parseDouble(bytes, from, to - from)
                : JavaFloatParser.parseFloat(bytes, from, to - from);
        if (Double.isInfinite(value) || (value == 0 && Numerals.significantEnd(shape) != from)) {
            throw refuse(bytes, from, to, Numerals.OUT_OF_RANGE);
        }
        store(column, value);
    }

    private double byName(byte[] bytes, int from, int to) {
        if (spells(bytes, from, to, "nan")) {
            return Double.NaN;
        }
        int name = Numerals.afterSign(bytes, from, to);
        if (spells(bytes, name, to, "infinity") || spells(bytes, name, to, "inf")) {
            return bytes[from] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        throw refuse(bytes, from, to);
    }

    private static void store(Column column, double value) {
        if (column instanceof DoubleColumn doubles) {
            doubles.append(value);
        } else {
            ((FloatColumn) column).append((float) value);
        }
    }
}
