package dev.tidewater.value;

import dev.tidewater.column.Column;
import org.apache.iceberg.types.Type;

/** Reads the commonest spelling of a number with a fraction: up to seven digits before an optional point, 15 in all. */
abstract class FractionParser extends ValueParser {
    /** So many are exact in a double. */
    private static final int MOST_DIGITS = 15;

    FractionParser(Type type) {
        super(type);
    }

    @Override
    public final int appendPrefix(Column column, byte[] bytes, int from, int limit) {
        boolean negative = from < limit && bytes[from] == '-';
        int at = negative ? from + 1 : from;
        long word = Words.get(bytes, at, limit);
        int whole = Numerals.leadingDigits(word);
        if (whole == 0 || whole == Long.BYTES || (whole > 1 && (byte) word == '0')) {
            return NO_PREFIX;
        }
        long digits = Numerals.valueOf(word, whole);
        int next = (byte) (word >>> whole * Byte.SIZE);
        int fraction = 0;
        at += whole;
        if (next == '.') {
            word = Words.get(bytes, ++at, limit);
            fraction = Numerals.leadingDigits(word);
            if (fraction == 0) {
                return NO_PREFIX;
            }
            digits = digits * Numerals.powerOfTen(fraction) + Numerals.valueOf(word, fraction);
            if (fraction < Long.BYTES) {
                next = (byte) (word >>> fraction * Byte.SIZE);
            } else {
                word = Words.get(bytes, at + Long.BYTES, limit);
                int more = Numerals.leadingDigits(word);
                fraction += more;
                if (whole + fraction > MOST_DIGITS) {
                    return NO_PREFIX;
                }
                digits = more == 0 ? digits : digits * Numerals.powerOfTen(more) + Numerals.valueOf(word, more);
                next = (byte) (word >>> more * Byte.SIZE);
            }
        }
        return (next | 0x20) != 'e' && storeExact(column, negative, digits, fraction) ? at + fraction : NO_PREFIX;
    }

    /** Appends the number that has these digits, so many of them after the point, if one operation gives it exactly. */
    abstract boolean storeExact(Column column, boolean negative, long digits, int fraction);
}
