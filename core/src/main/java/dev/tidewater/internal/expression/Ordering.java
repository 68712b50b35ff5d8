package dev.tidewater.internal.expression;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.FloatColumn;
import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Compares two columns row by row, without converting either to the other's type. */
@FunctionalInterface
interface Ordering {
    /** Sets each row's sign to -1, 0 or 1. Where either side is null, it may be any of the three. */
    void compare(Column left, Column right, byte[] signs);

    /** Returns null if values of these types do not compare. */
    static @Nullable Ordering of(Type left, Type right) {
        Family family = Family.of(left);
        if (family == Family.EXACT && Family.of(right) == Family.FLOATING) {
            return (a, b, signs) -> floatingWithExact(b, a, signs, -1);
        }
        if (family == Family.FLOATING && Family.of(right) == Family.EXACT) {
            return (a, b, signs) -> floatingWithExact(a, b, signs, 1);
        }
        if (family != Family.of(right)) {
            return null;
        }
        return switch (family) {
            case BOOLEAN -> Ordering::booleans;
            case EXACT -> Ordering::exact;
            case FLOATING -> Ordering::floating;
            case INSTANT, TIME -> Ordering::temporal;
            case STRING, BINARY, UUID -> Ordering::bytes;
            case OTHER -> null;
        };
    }

    private static void booleans(Column left, Column right, byte[] signs) {
        for (int row = 0; row < left.size(); row++) {
            signs[row] = sign(Boolean.compare(((BooleanColumn) left).get(row), ((BooleanColumn) right).get(row)));
        }
    }

    private static void exact(Column left, Column right, byte[] signs) {
        int difference = Decimals.scale(right.type()) - Decimals.scale(left.type());
        if (difference == 0 && !(left instanceof BytesColumn) && !(right instanceof BytesColumn)) {
            whole(left, right, signs);
            return;
        }
        for (int row = 0; row < left.size(); row++) {
            if (!left.isNull(row) && !right.isNull(row)) {
                long a = Decimals.shifted(left, row, Math.max(difference, 0));
                long b = Decimals.shifted(right, row, Math.max(-difference, 0));
                signs[row] = sign(
                        a == Decimals.TOO_WIDE || b == Decimals.TOO_WIDE
                                ? Decimals.get(left, row).compareTo(Decimals.get(right, row))
                                : Long.compare(a, b));
            }
        }
    }

    private static void whole(Column left, Column right, byte[] signs) {
        for (int row = 0; row < left.size(); row++) {
            signs[row] = sign(Long.compare(Decimals.unscaled(left, row), Decimals.unscaled(right, row)));
        }
    }

    private static void floating(Column left, Column right, byte[] signs) {
        for (int row = 0; row < left.size(); row++) {
            signs[row] = sign(Floats.compare(Floats.get(left, row), Floats.get(right, row)));
        }
    }

    private static void floatingWithExact(Column floats, Column exact, byte[] signs, int direction) {
        for (int row = 0; row < floats.size(); row++) {
            if (!exact.isNull(row)) {
                int order = Floats.compare(Floats.get(floats, row), floats instanceof FloatColumn, exact, row);
                signs[row] = sign(direction * order);
            }
        }
    }

    private static void temporal(Column left, Column right, byte[] signs) {
        long leftTicks = Family.ticksPerDay(left.type());
        long rightTicks = Family.ticksPerDay(right.type());
        if (leftTicks == rightTicks) {
            whole(left, right, signs);
        } else if (leftTicks < rightTicks) {
            coarseWithFine(left, right, rightTicks / leftTicks, signs, 1);
        } else {
            coarseWithFine(right, left, leftTicks / rightTicks, signs, -1);
        }
    }

    private static void coarseWithFine(Column coarse, Column fine, long ratio, byte[] signs, int direction) {
        for (int row = 0; row < coarse.size(); row++) {
            long value = Decimals.unscaled(coarse, row);
            long scaled = Decimals.multiply(value, ratio);
            int order = scaled == Decimals.TOO_WIDE
                    ? Long.signum(value)
                    : Long.compare(scaled, Decimals.unscaled(fine, row));
            signs[row] = sign(direction * order);
        }
    }

    private static void bytes(Column left, Column right, byte[] signs) {
        BytesColumn a = (BytesColumn) left;
        BytesColumn b = (BytesColumn) right;
        for (int row = 0; row < a.size(); row++) {
            signs[row] = sign(
                    Arrays.compareUnsigned(a.bytes(), a.start(row), a.end(row), b.bytes(), b.start(row), b.end(row)));
        }
    }

    private static byte sign(int order) {
        return (byte) Integer.signum(order);
    }
}
