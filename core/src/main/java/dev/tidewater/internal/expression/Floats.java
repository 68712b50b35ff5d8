package dev.tidewater.internal.expression;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import java.math.BigDecimal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Reads and writes {@code float} and {@code double}, and relates them to exact numbers. Such a value equals both its
 * binary value and its shortest spelling, which is what a user sees of it: the float nearest to 0.1 equals 0.1.
 */
final class Floats {
    private static final double LONG_RANGE = 0x1p63;
    private static final int FLOAT_DIGITS = 6;
    private static final int DOUBLE_DIGITS = 15;

    private Floats() {}

    static double get(Column column, int row) {
        return column instanceof FloatColumn floats ? floats.get(row) : ((DoubleColumn) column).get(row);
    }

    /** Appends the nearest value that the column holds. */
    static void append(Column column, double value) {
        if (column instanceof FloatColumn floats) {
            floats.append((float) value);
        } else {
            ((DoubleColumn) column).append(value);
        }
    }

    static double nearest(BigDecimal number, boolean single) {
        return single ? number.floatValue() : number.doubleValue();
    }

    /** Whether this is a decimal whose every value is the shortest spelling of its nearest float or double. */
    static boolean holdsEvery(Type type, boolean single) {
        return type instanceof Types.DecimalType decimal
                && decimal.precision() <= (single ? FLOAT_DIGITS : DOUBLE_DIGITS)
                && decimal.scale() <= decimal.precision();
    }

    // Java 17's own toString sometimes gives a digit too many.
    static String spell(double value, boolean single) {
        return single ? NumberOutput.toString((float) value, true) : NumberOutput.toString(value, true);
    }

    static BigDecimal shortest(double finite, boolean single) {
        return new BigDecimal(spell(finite, single));
    }

    /** NaN equals itself and is above all else. Adding zero turns -0.0 into 0.0. */
    static int compare(double a, double b) {
        return Double.compare(a + 0.0, b + 0.0);
    }

    /** Compares with a row of {@code int}, {@code long} or {@code decimal}. */
    static int compare(double a, boolean single, Column exact, int row) {
        if (holdsEvery(exact.type(), single)) {
            double nearest = Decimals.nearestDouble(exact, row);
            return compare(a, single ? (double) (float) nearest : nearest);
        }
        return exact.type() instanceof Types.DecimalType
                ? compare(a, single, Decimals.get(exact, row))
                : compare(a, Decimals.unscaled(exact, row));
    }

    static int compare(double a, long b) {
        int rounded = compare(a, (double) b);
        if (rounded != 0) {
            return rounded;
        }
        return a == LONG_RANGE ? 1 : Long.compare((long) a, b);
    }

    static int compare(double a, boolean single, BigDecimal b) {
        int rounded = compare(a, nearest(b, single));
        if (rounded != 0) {
            return rounded;
        }
        if (Double.isInfinite(a)) {
            return a > 0 ? 1 : -1;
        }
        return shortest(a, single).compareTo(b) == 0 ? 0 : new BigDecimal(a).compareTo(b);
    }
}
