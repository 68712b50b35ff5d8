package dev.tidewater.internal.expression;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import java.math.BigDecimal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Casts between numbers, and between them and booleans: exact, or a bad record. */
final class NumberCasts {
    private NumberCasts() {}

    static Conversion between(Type from, Type to) {
        boolean toExact = Family.of(to) == Family.EXACT;
        if (Family.of(from) == Family.FLOATING) {
            return toExact ? NumberCasts::floatingToExact : NumberCasts::floatingToFloating;
        }
        if (!toExact) {
            return NumberCasts::exactToFloating;
        }
        int shift = Decimals.scale(to) - Decimals.scale(from);
        return (input, row, output) -> {
            if (!Decimals.tryAppend(output, Decimals.shifted(input, row, shift))
                    && !Decimals.tryAppend(output, Decimals.get(input, row))) {
                throw Conversion.doesNotFit(input, row, output);
            }
        };
    }

    static Conversion fromBoolean(Type to) {
        Conversion fromInt = between(Types.IntegerType.get(), to);
        IntColumn bits = (IntColumn) Column.of(Types.IntegerType.get());
        bits.append(0);
        bits.append(1);
        return (input, row, output) -> fromInt.append(bits, ((BooleanColumn) input).get(row) ? 1 : 0, output);
    }

    static Conversion toBoolean(Type from) {
        boolean floating = Family.of(from) == Family.FLOATING;
        int shift = -Decimals.scale(from);
        return (input, row, output) -> {
            double value = floating ? Floats.get(input, row) : (double) Decimals.shifted(input, row, shift);
            if (value != 0 && value != 1) {
                throw new BadRecordException(Spellings.of(input, row) + " is neither 0 nor 1, so it is not a boolean");
            }
            ((BooleanColumn) output).append(value == 1);
        };
    }

    private static void floatingToExact(Column input, int row, Column output) {
        double value = Floats.get(input, row);
        int scale = Decimals.scale(output.type());
        boolean appended;
        if (Floats.compare(value, (long) value) == 0) {
            appended = (scale == 0 && Decimals.tryAppend(output, (long) value))
                    || Decimals.tryAppend(output, BigDecimal.valueOf((long) value));
        } else {
            appended = Double.isFinite(value)
                    && (Decimals.tryAppend(output, Floats.shortest(value, input instanceof FloatColumn))
                            || Decimals.tryAppend(output, new BigDecimal(value)));
        }
        if (!appended) {
            throw Conversion.doesNotFit(input, row, output);
        }
    }

    private static void floatingToFloating(Column input, int row, Column output) {
        double value = Floats.get(input, row);
        if (output instanceof FloatColumn
                && Double.isFinite(value)
                && (float) value != value
                && Floats.compare((float) value, true, Floats.shortest(value, false)) != 0) {
            throw Conversion.doesNotFit(input, row, output);
        }
        Floats.append(output, value);
    }

    private static void exactToFloating(Column input, int row, Column output) {
        boolean single = output instanceof FloatColumn;
        double nearest;
        if (Floats.holdsEvery(input.type(), single)) {
            nearest = Decimals.nearestDouble(input, row);
        } else if (input.type() instanceof Types.DecimalType) {
            nearest = Floats.nearest(Decimals.get(input, row), single);
        } else {
            nearest = (double) Decimals.unscaled(input, row);
        }
        if (Floats.compare(single ? (double) (float) nearest : nearest, single, input, row) != 0) {
            throw Conversion.doesNotFit(input, row, output);
        }
        Floats.append(output, nearest);
    }
}
