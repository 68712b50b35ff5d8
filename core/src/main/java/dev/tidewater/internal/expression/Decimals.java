package dev.tidewater.internal.expression;

import dev.tidewater.PipelineException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Reads and writes exact numbers: {@code int}, {@code long} and {@code decimal}. The work is done on unscaled longs,
 * and falls back on {@code BigDecimal} only for a value of over 63 bits.
 */
final class Decimals {
    static final int MAX_DIGITS = 38;

    /** Stands for a result that a long does not hold. The least long is thus also left to {@code BigDecimal}. */
    static final long TOO_WIDE = Long.MIN_VALUE;

    private static final int INT_DIGITS = 10;
    private static final int LONG_DIGITS = 19;
    private static final long[] POWERS_OF_TEN = new long[LONG_DIGITS];
    private static final VarHandle BIG_ENDIAN =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    static {
        POWERS_OF_TEN[0] = 1;
        for (int i = 1; i < POWERS_OF_TEN.length; i++) {
            POWERS_OF_TEN[i] = POWERS_OF_TEN[i - 1] * 10;
        }
    }

    private Decimals() {}

    static int scale(Type type) {
        return type instanceof Types.DecimalType decimal ? decimal.scale() : 0;
    }

    /** The most digits that a value has before its point. */
    static int wholeDigits(Type type) {
        if (type instanceof Types.DecimalType decimal) {
            return decimal.precision() - decimal.scale();
        }
        return type.typeId() == Type.TypeID.INTEGER ? INT_DIGITS : LONG_DIGITS;
    }

    /** As for a type, but a literal counts only the digits that it has. */
    static int wholeDigits(Expression expression) {
        BigDecimal number = Constant.numberOf(expression);
        return number == null ? wholeDigits(expression.type()) : Math.max(number.precision() - number.scale(), 0);
    }

    /** The decimal with this scale and as many of these whole digits as there is room for. */
    static Type type(int wholeDigits, int scale) {
        if (scale > MAX_DIGITS) {
            throw new PipelineException("the result would have " + scale + " digits after the point, of at most 38");
        }
        return Types.DecimalType.of(Math.max(1, Math.min(wholeDigits + scale, MAX_DIGITS)), scale);
    }

    /** The unscaled value, or {@link #TOO_WIDE}. It also reads dates, times and timestamps. */
    static long unscaled(Column column, int row) {
        if (column instanceof LongColumn longs) {
            return longs.get(row);
        }
        if (column instanceof IntColumn ints) {
            return ints.get(row);
        }
        BytesColumn wide = (BytesColumn) column;
        long high = (long) BIG_ENDIAN.get(wide.bytes(), wide.start(row));
        long low = (long) BIG_ENDIAN.get(wide.bytes(), wide.start(row) + Long.BYTES);
        return high == low >> (Long.SIZE - 1) ? low : TOO_WIDE;
    }

    /** The unscaled value with its point moved right by some digits, or {@link #TOO_WIDE} if no long equals that. */
    static long shifted(Column column, int row, int digits) {
        long value = unscaled(column, row);
        if (digits == 0 || value == 0) {
            return value;
        }
        if (value == TOO_WIDE || Math.abs(digits) >= POWERS_OF_TEN.length) {
            return TOO_WIDE;
        }
        if (digits > 0) {
            return multiply(value, POWERS_OF_TEN[digits]);
        }
        return value % POWERS_OF_TEN[-digits] == 0 ? value / POWERS_OF_TEN[-digits] : TOO_WIDE;
    }

    static long add(long a, long b) {
        long sum = a + b;
        return ((a ^ sum) & (b ^ sum)) < 0 ? TOO_WIDE : sum;
    }

    static long multiply(long a, long b) {
        long product = a * b;
        return Math.multiplyHigh(a, b) == product >> (Long.SIZE - 1) ? product : TOO_WIDE;
    }

    static BigDecimal get(Column column, int row) {
        return column instanceof BytesColumn
                ? (BigDecimal) Objects.requireNonNull(JavaValues.get(column, row))
                : BigDecimal.valueOf(unscaled(column, row), scale(column.type()));
    }

    /** The nearest double to a decimal of up to 15 digits: both sides of the division are exact. */
    static double nearestDouble(Column column, int row) {
        return (double) unscaled(column, row) / (double) POWERS_OF_TEN[scale(column.type())];
    }

    /** Appends an unscaled value, unless it is {@link #TOO_WIDE} or overflows the column. */
    static boolean tryAppend(Column column, long unscaled) {
        if (unscaled == TOO_WIDE) {
            return false;
        }
        if (column instanceof IntColumn ints) {
            if ((int) unscaled != unscaled) {
                return false;
            }
            ints.append((int) unscaled);
        } else if (column instanceof LongColumn longs) {
            if (column.type() instanceof Types.DecimalType type
                    && Math.abs(unscaled) >= POWERS_OF_TEN[type.precision()]) {
                return false;
            }
            longs.append(unscaled);
        } else {
            BytesColumn wide = (BytesColumn) column;
            byte[] bytes = wide.reserve(BytesColumn.WIDE_DECIMAL_BYTES);
            BIG_ENDIAN.set(bytes, wide.nextStart(), unscaled >> (Long.SIZE - 1));
            BIG_ENDIAN.set(bytes, wide.nextStart() + Long.BYTES, unscaled);
            wide.endRow(wide.nextStart() + BytesColumn.WIDE_DECIMAL_BYTES);
        }
        return true;
    }

    /** Appends a value, unless it would be rounded or overflows the column. */
    static boolean tryAppend(Column column, BigDecimal value) {
        try {
            switch (column.type().typeId()) {
                case INTEGER -> ((IntColumn) column).append(value.intValueExact());
                case LONG -> ((LongColumn) column).append(value.longValueExact());
                default -> JavaValues.append(column, value);
            }
            return true;
        } catch (ArithmeticException e) {
            return false;
        }
    }

    /** The greatest value of a type. */
    static BigDecimal max(Type type) {
        if (type instanceof Types.DecimalType decimal) {
            return new BigDecimal(BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE), decimal.scale());
        }
        return BigDecimal.valueOf(type.typeId() == Type.TypeID.INTEGER ? Integer.MAX_VALUE : Long.MAX_VALUE);
    }

    /** The least value of a type. */
    static BigDecimal min(Type type) {
        return type instanceof Types.DecimalType
                ? max(type).negate()
                : max(type).negate().subtract(BigDecimal.ONE);
    }
}
