package dev.tidewater.internal.expression;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.value.Schemas;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The arithmetic of dates and timestamps, in UTC, on their ticks. */
final class Times {
    private static final int DAYS_FROM_MONDAY_TO_EPOCH = 3;
    private static final Map<String, TemporalField> PARTS = Map.of(
            "year", ChronoField.YEAR,
            "quarter", IsoFields.QUARTER_OF_YEAR,
            "month", ChronoField.MONTH_OF_YEAR,
            "week", IsoFields.WEEK_OF_WEEK_BASED_YEAR,
            "day", ChronoField.DAY_OF_MONTH,
            "day_of_week", ChronoField.DAY_OF_WEEK,
            "day_of_year", ChronoField.DAY_OF_YEAR);

    /** Computes a row's ticks, and throws {@link ArithmeticException} or {@link DateTimeException} on overflow. */
    @FunctionalInterface
    interface Ticks {
        long of(Column[] arguments, int row);
    }

    private Times() {}

    static Expression partOfDate(Arguments call) {
        TemporalField part = Objects.requireNonNull(PARTS.get(call.function()));
        return new RowFunction(
                Arguments.INT,
                List.of(call.instant(0)),
                (in, row, out) -> ((IntColumn) out).append(date(in[0], row).get(part)));
    }

    static Expression partOfDay(Arguments call) {
        Unit unit = Unit.named(call.function());
        Expression value = Family.of(call.get(0).type()) == Family.TIME ? call.get(0) : call.instant(0);
        long ticks = Math.max(1, unit.ticks(value.type()));
        int range = unit == Unit.HOUR ? 24 : 60;
        return new RowFunction(
                Arguments.INT,
                List.of(value),
                (in, row, out) -> ((IntColumn) out).append((int) (timeOfDay(in[0], row) / ticks % range)));
    }

    static Expression truncate(Arguments call) {
        Unit unit = Unit.named(call.literalText(0));
        Expression value = call.instant(1);
        long perDay = Family.ticksPerDay(value.type());
        if (unit.isMonths()) {
            return checked(value.type(), List.of(value), (in, row) -> {
                LocalDate date = date(in[0], row);
                LocalDate first = date.withDayOfMonth(1).minusMonths((date.getMonthValue() - 1) % unit.multiple);
                return Math.multiplyExact(first.toEpochDay(), perDay);
            });
        }
        long ticks = Math.max(1, unit.ticks(value.type()));
        long shift = unit == Unit.WEEK ? DAYS_FROM_MONDAY_TO_EPOCH * perDay : 0;
        return checked(value.type(), List.of(value), (in, row) -> {
            long at = Decimals.unscaled(in[0], row);
            return Math.subtractExact(at, (Math.floorMod(at, ticks) + shift) % ticks);
        });
    }

    /** {@code date_add(unit, amount, value)}, or {@code date_add(value, days)}. */
    static Expression add(Arguments call) {
        return call.count() == 2
                ? add(call.instant(0), call.whole(1), Unit.DAY)
                : add(call.instant(2), call.whole(1), Unit.named(call.literalText(0)));
    }

    static Expression addInterval(Expression value, long amount, Unit unit) {
        if (Family.of(value.type()) != Family.INSTANT) {
            throw new PipelineException(
                    "an INTERVAL goes with a date or timestamp, and " + value.describe() + " is neither");
        }
        return add(value, Constant.of(Arguments.LONG, amount), unit);
    }

    /** The whole units from the first value to the second. */
    static Expression difference(Arguments call) {
        Unit unit = Unit.named(call.literalText(0));
        Type common = Coercion.commonType(List.of(call.instant(1), call.instant(2)));
        List<Expression> ends = List.of(Casts.to(common, call.instant(1)), Casts.to(common, call.instant(2)));
        if (unit.isMonths()) {
            return new RowFunction(
                    Arguments.LONG,
                    ends,
                    (in, row, out) -> ((LongColumn) out).append(months(in[0], in[1], row) / unit.multiple));
        }
        LongUnaryOperator count = counting(unit, common, (ticks, each) -> ticks / each);
        return checked(
                Arguments.LONG,
                ends,
                (in, row) -> count.applyAsLong(
                        Math.subtractExact(Decimals.unscaled(in[1], row), Decimals.unscaled(in[0], row))));
    }

    /** Turns a type's ticks into a count of a unit, with this division where the unit is the coarser. */
    static LongUnaryOperator counting(Unit unit, Type type, LongBinaryOperator division) {
        long each = unit.ticks(type);
        if (each > 0) {
            return ticks -> division.applyAsLong(ticks, each);
        }
        Type finest = Types.TimestampNanoType.withZone();
        long perTick = Family.ticksPerDay(finest) / Family.ticksPerDay(type) / unit.ticks(finest);
        return ticks -> Math.multiplyExact(ticks, perTick);
    }

    static Expression checked(Type type, List<Expression> arguments, Ticks ticks) {
        return new RowFunction(type, arguments, (in, row, out) -> {
            long result;
            try {
                result = ticks.of(in, row);
            } catch (ArithmeticException | DateTimeException e) {
                result = Decimals.TOO_WIDE;
            }
            if (!Decimals.tryAppend(out, result)) {
                throw new BadRecordException(
                        "the result for " + Spellings.quote(in[0], row) + " overflows " + Schemas.describe(type));
            }
        });
    }

    // A month that lacks the day gives its last. A unit finer than the type makes the type finer.
    private static Expression add(Expression value, Expression amount, Unit unit) {
        if (unit.isMonths()) {
            long perDay = Family.ticksPerDay(value.type());
            return checked(value.type(), List.of(value, amount), (in, row) -> {
                LocalDate date = date(in[0], row);
                LocalDate moved = date.plusMonths(Math.multiplyExact(Arguments.whole(in[1], row), unit.multiple));
                long days = moved.toEpochDay() - date.toEpochDay();
                return Math.addExact(Decimals.unscaled(in[0], row), Math.multiplyExact(days, perDay));
            });
        }
        Type finer =
                unit == Unit.NANOSECOND ? Types.TimestampNanoType.withoutZone() : Types.TimestampType.withoutZone();
        Type type = unit.ticks(value.type()) > 0 ? value.type() : Coercion.commonInstant(value.type(), finer);
        long ticks = unit.ticks(type);
        return checked(
                type,
                List.of(Casts.to(type, value), amount),
                (in, row) -> Math.addExact(
                        Decimals.unscaled(in[0], row), Math.multiplyExact(Arguments.whole(in[1], row), ticks)));
    }

    // The most months that can be added to the earlier value without passing the later.
    private static long months(Column from, Column to, int row) {
        if (Decimals.unscaled(from, row) > Decimals.unscaled(to, row)) {
            return -months(to, from, row);
        }
        LocalDate start = date(from, row);
        LocalDate end = date(to, row);
        long months = end.getLong(ChronoField.PROLEPTIC_MONTH) - start.getLong(ChronoField.PROLEPTIC_MONTH);
        int order = start.plusMonths(months).compareTo(end);
        return order > 0 || (order == 0 && timeOfDay(from, row) > timeOfDay(to, row)) ? months - 1 : months;
    }

    private static LocalDate date(Column column, int row) {
        return LocalDate.ofEpochDay(Math.floorDiv(Decimals.unscaled(column, row), Family.ticksPerDay(column.type())));
    }

    private static long timeOfDay(Column column, int row) {
        return Math.floorMod(Decimals.unscaled(column, row), Family.ticksPerDay(column.type()));
    }
}
