package dev.tidewater.value;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import org.apache.iceberg.types.Type;

/** Reads {@code float} and {@code double}: the nearest value to a number, or NaN or an infinity by name. */
final class FloatingPointParser extends ValueParser {
    // Whole numbers and powers of ten of up to this many digits are exact, so their quotient is correctly rounded.
    private static final int EXACT_DOUBLE_DIGITS = 15;
    private static final int EXACT_FLOAT_DIGITS = 7;

    private final int exactDigits;

    FloatingPointParser(Type type) {
        super(type);
        this.exactDigits = type.typeId() == Type.TypeID.DOUBLE ? EXACT_DOUBLE_DIGITS : EXACT_FLOAT_DIGITS;
    }

    @Override
    public int appendPrefix(Column column, byte[] bytes, int from, int limit) {
        boolean negative = from < limit && bytes[from] == '-';
        int at = negative ? from + 1 : from;
        long word = Words.get(bytes, at, limit);
        int whole = Numerals.leadingDigits(word);
        if (whole == 0 || whole == Long.BYTES || ((byte) word == '0' && whole > 1)) {
            return NO_PREFIX;
        }
        long digits = Numerals.valueOf(word, whole);
        int next = (byte) (word >>> whole * Byte.SIZE);
        int fraction = 0;
        at += whole;
        if (next == '.') {
            word = Words.get(bytes, ++at, limit);
            fraction = Numerals.leadingDigits(word);
            if (fraction == 0 || fraction == Long.BYTES) {
                return NO_PREFIX;
            }
            digits = digits * Numerals.powerOfTen(fraction) + Numerals.valueOf(word, fraction);
            next = (byte) (word >>> fraction * Byte.SIZE);
        }
        if ((next | 0x20) == 'e' || whole + fraction > exactDigits) {
            return NO_PREFIX;
        }
        // Rounding a quotient of two floats to a double first cannot change its nearest float.
        double value = (double) digits / Numerals.powerOfTen(fraction);
        store(column, negative ? -value : value);
        return at + fraction;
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
