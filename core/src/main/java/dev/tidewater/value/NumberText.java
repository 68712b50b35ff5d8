package dev.tidewater.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Objects;

/** Writes numbers. The methods follow {@link ValueWriter#write}. */
final class NumberText {
    private static final int MAX_LONG_LENGTH = 20;
    // Between these, a double is spelled without an exponent.
    private static final double LEAST_PLAIN = 1e-3;
    private static final double END_OF_PLAIN = 1e7;
    private static final int SHORT_SCALE = 8;
    private static final double SHORT_FACTOR = 1e8;

    private NumberText() {}

    static int writeInt(Column column, int row, BytesColumn text, int at) {
        return NumberOutput.outputInt(((IntColumn) column).get(row), text.reserveAt(at, MAX_LONG_LENGTH), at);
    }

    static int writeLong(Column column, int row, BytesColumn text, int at) {
        return NumberOutput.outputLong(((LongColumn) column).get(row), text.reserveAt(at, MAX_LONG_LENGTH), at);
    }

    static int writeFloat(Column column, int row, BytesColumn text, int at) {
        return ByteText.ascii(NumberOutput.toString(((FloatColumn) column).get(row), true), text, at);
    }

    static int writeDouble(Column column, int row, BytesColumn text, int at) {
        double value = ((DoubleColumn) column).get(row);
        double size = Math.abs(value);
        double unscaled = Math.rint(value * SHORT_FACTOR);
        // No two decimals of up to 15 digits share a double, so one that gives this value is its shortest spelling.
        if (size >= LEAST_PLAIN && size < END_OF_PLAIN && unscaled / SHORT_FACTOR == value) {
            return trimmed((long) unscaled, SHORT_SCALE, 1, text, at);
        }
        return ByteText.ascii(NumberOutput.toString(value, true), text, at);
    }

    static ValueWriter decimals(int scale) {
        return (column, row, text, at) -> column instanceof LongColumn narrow
                ? scaled(narrow.get(row), scale, text, at)
                : ByteText.ascii(
                        ((BigDecimal) Objects.requireNonNull(JavaValues.get(column, row))).toPlainString(), text, at);
    }

    /** As {@link #scaled}, without the zeros that end the fraction, beyond its least number of digits. */
    static int trimmed(long unscaled, int scale, int leastScale, BytesColumn text, int at) {
        long value = unscaled;
        int digits = scale;
        while (digits > leastScale && value % 10 == 0) {
            value /= 10;
            digits--;
        }
        return scaled(value, digits, text, at);
    }

    /** Writes a number with its point moved left by the scale, which may be negative. */
    private static int scaled(long unscaled, int scale, BytesColumn text, int at) {
        byte[] out = text.reserveAt(at, MAX_LONG_LENGTH + Math.abs(scale) + "0.".length());
        int end = NumberOutput.outputLong(unscaled, out, at);
        if (scale <= 0) {
            int zeros = unscaled == 0 ? 0 : -scale;
            Arrays.fill(out, end, end + zeros, (byte) '0');
            return end + zeros;
        }
        int first = unscaled < 0 ? at + 1 : at;
        int padding = scale + 1 - (end - first);
        if (padding > 0) {
            System.arraycopy(out, first, out, first + padding, end - first);
            Arrays.fill(out, first, first + padding, (byte) '0');
            end += padding;
        }
        for (int i = end; i > end - scale; i--) {
            out[i] = out[i - 1];
        }
        out[end - scale] = '.';
        return end + 1;
    }
}
