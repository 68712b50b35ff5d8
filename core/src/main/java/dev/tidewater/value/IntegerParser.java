package dev.tidewater.value;

import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import org.apache.iceberg.types.Type;

/** Reads {@code int} and {@code long}, in any spelling of a whole number. */
final class IntegerParser extends ValueParser {
    IntegerParser(Type type) {
        super(type);
    }

    @Override
    public int appendPrefix(Column column, byte[] bytes, int from, int limit) {
        long word = Words.get(bytes, from, limit);
        boolean negative = (byte) word == '-';
        int first = negative ? from + 1 : from;
        word = negative ? Words.get(bytes, first, limit) : word;
        int digits = Numerals.leadingDigits(word);
        if (digits == 0 || ((byte) word == '0' && digits > 1)) {
            return NO_PREFIX;
        }
        long value = Numerals.valueOf(word, digits);
        int end = first + digits;
        while (digits == Long.BYTES) {
            word = Words.get(bytes, end, limit);
            digits = Numerals.leadingDigits(word);
            end += digits;
            if (end - first > Numerals.SAFE_DIGITS + 1) {
                return NO_PREFIX;
            }
            value = digits == 0 ? value : value * Numerals.powerOfTen(digits) + Numerals.valueOf(word, digits);
        }
        int next = (byte) (word >>> digits * Byte.SIZE);
        // Nineteen digits fit 64 bits, so an overflow shows as a negative value.
        if (value < 0 || next == '.' || (next | 0x20) == 'e') {
            return NO_PREFIX;
        }
        return store(column, negative ? -value : value) ? end : NO_PREFIX;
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
        if (!Numerals.isWhole(from, shape, 0)) {
            throw refuse(bytes, from, to, "its fraction would be lost");
        }
        if (!store(column, floor(bytes, from, to, shape, 0))) {
            throw refuse(bytes, from, to, Numerals.OUT_OF_RANGE);
        }
    }

    private static boolean store(Column column, long value) {
        if (column instanceof LongColumn longs) {
            longs.append(value);
        } else if (value == (int) value) {
            ((IntColumn) column).append((int) value);
        } else {
            return false;
        }
        return true;
    }
}
