package dev.tidewater.internal.expression;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.value.Schemas;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The functions of numbers. Overflow, and an argument outside the domain, are bad records. */
final class Maths {
    private Maths() {}

    static Expression abs(Arguments call) {
        Expression value = call.number(0);
        boolean floating = Family.of(value.type()) == Family.FLOATING;
        return new RowFunction(value.type(), List.of(value), (in, row, out) -> {
            if (floating) {
                Floats.append(out, Math.abs(Floats.get(in[0], row)));
                return;
            }
            long unscaled = Decimals.unscaled(in[0], row);
            // Negation leaves TOO_WIDE as it is.
            if (!Decimals.tryAppend(out, unscaled < 0 ? -unscaled : unscaled)
                    && !Decimals.tryAppend(out, Decimals.get(in[0], row).abs())) {
                throw overflow(call, in, row, out);
            }
        });
    }

    static Expression sign(Arguments call) {
        Expression value = call.number(0);
        if (Family.of(value.type()) == Family.FLOATING) {
            return new RowFunction(
                    value.type(),
                    List.of(value),
                    (in, row, out) -> Floats.append(out, Math.signum(Floats.get(in[0], row))));
        }
        return new RowFunction(Arguments.INT, List.of(value), (in, row, out) -> {
            long unscaled = Decimals.unscaled(in[0], row);
            ((IntColumn) out)
                    .append(
                            unscaled == Decimals.TOO_WIDE
                                    ? Decimals.get(in[0], row).signum()
                                    : Long.signum(unscaled));
        });
    }

    /** {@code round}, which takes a half away from zero, {@code floor} and {@code ceil}. */
    static Expression round(Arguments call) {
        RoundingMode mode = switch (call.function()) {
            case "floor" -> RoundingMode.FLOOR;
            case "ceil" -> RoundingMode.CEILING;
            default -> RoundingMode.HALF_UP;
        };
        long asked = call.literalWholeOrZero(1);
        if (asked < -Decimals.MAX_DIGITS || asked > Decimals.MAX_DIGITS) {
            throw call.wrong(1, "between -38 and 38");
        }
        int digits = (int) asked;
        Expression value = call.number(0);
        Type type = value.type();
        if (Family.of(type) == Family.FLOATING) {
            return new RowFunction(type, List.of(value), (in, row, out) -> {
                double number = Floats.get(in[0], row);
                Floats.append(
                        out,
                        Double.isFinite(number) ? round(number, in[0] instanceof FloatColumn, digits, mode) : number);
                if (Double.isFinite(number) && Double.isInfinite(Floats.get(out, row))) {
                    throw overflow(call, in, row, out);
                }
            });
        }
        if (digits >= Decimals.scale(type)) {
            return value;
        }
        Type result = type instanceof Types.DecimalType
                ? Decimals.type(Math.max(Decimals.wholeDigits(type), -digits) + 1, Math.max(digits, 0))
                : type;
        return new RowFunction(result, List.of(value), (in, row, out) -> {
            if (!Decimals.tryAppend(out, Decimals.get(in[0], row).setScale(digits, mode))) {
                throw overflow(call, in, row, out);
            }
        });
    }

    /** The functions of doubles. StrictMath gives the same bits on every machine. */
    static Expression real(Arguments call) {
        DoubleBinaryOperator function = switch (call.function()) {
            case "sqrt" -> (x, unused) -> Math.sqrt(x);
            case "ln" -> (x, unused) -> StrictMath.log(x);
            case "log10" -> (x, unused) -> StrictMath.log10(x);
            case "exp" -> (x, unused) -> StrictMath.exp(x);
            default -> StrictMath::pow;
        };
        List<Expression> values = IntStream.range(0, call.count())
                .mapToObj(i -> Coercion.to(Arguments.DOUBLE, call.number(i)))
                .toList();
        return new RowFunction(Arguments.DOUBLE, values, (in, row, out) -> {
            double x = Floats.get(in[0], row);
            double y = Floats.get(in[in.length - 1], row);
            double result = function.applyAsDouble(x, y);
            if (!Double.isFinite(result) && Double.isFinite(x) && Double.isFinite(y)) {
                throw Double.isNaN(result) || x == 0
                        ? new BadRecordException(spell(call, in, row) + " is not defined")
                        : overflow(call, in, row, out);
            }
            Floats.append(out, result);
        });
    }

    // A fraction is rounded as it is spelled: 2.675 goes up, although the nearest double is a little less.
    private static double round(double number, boolean single, int digits, RoundingMode mode) {
        if (digits != 0) {
            BigDecimal spelled = Floats.shortest(number, single);
            return Floats.nearest(spelled.setScale(Math.min(digits, spelled.scale()), mode), single);
        }
        return switch (mode) {
            case FLOOR -> Math.floor(number);
            case CEILING -> Math.ceil(number);
            default ->
                Math.abs(number - Math.rint(number)) == 0.5 ? number + Math.copySign(0.5, number) : Math.rint(number);
        };
    }

    private static BadRecordException overflow(Arguments call, Column[] in, int row, Column out) {
        return new BadRecordException(spell(call, in, row) + " overflows " + Schemas.describe(out.type()));
    }

    private static String spell(Arguments call, Column[] in, int row) {
        return Arrays.stream(in)
                .map(column -> Spellings.of(column, row))
                .collect(Collectors.joining(", ", call.function() + "(", ")"));
    }
}
