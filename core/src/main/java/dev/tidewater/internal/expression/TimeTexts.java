package dev.tidewater.internal.expression;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.value.ValueParser;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Dates and timestamps from and to text and epoch counts. They are read by the same parsers as a format's fields. */
final class TimeTexts {
    private TimeTexts() {}

    static Expression parse(Arguments call) {
        Type type = call.function().equals("to_date") ? Types.DateType.get() : Types.TimestampType.withZone();
        if (call.count() == 1) {
            return Casts.to(type, Family.of(call.get(0).type()) == Family.INSTANT ? call.get(0) : call.string(0));
        }
        return parsing(type, call.string(0), checked(() -> ValueParser.ofPattern(type, pattern(call))));
    }

    static Expression fromEpoch(Arguments call) {
        Unit unit = epochUnit(call);
        Type type = switch (unit) {
            case DAY -> Types.DateType.get();
            case NANOSECOND -> Types.TimestampNanoType.withZone();
            default -> Types.TimestampType.withZone();
        };
        return parsing(type, Casts.to(Arguments.STRING, call.number(0)), ValueParser.ofEpoch(type, unit.base));
    }

    static Expression toEpoch(Arguments call) {
        Expression value = call.instant(0);
        LongUnaryOperator count = Times.counting(epochUnit(call), value.type(), Math::floorDiv);
        return Times.checked(
                Arguments.LONG, List.of(value), (in, row) -> count.applyAsLong(Decimals.unscaled(in[0], row)));
    }

    static Expression format(Arguments call) {
        Expression value = call.instant(0);
        DateTimeFormatter formatter = checked(() -> DateTimeFormatter.ofPattern(pattern(call), Locale.ENGLISH))
                .withZone(ZoneId.of("UTC"));
        long perDay = Family.ticksPerDay(value.type());
        long nanosPerTick = Family.ticksPerDay(Types.TimestampNanoType.withZone()) / perDay;
        return new RowFunction(Arguments.STRING, List.of(value), (in, row, out) -> {
            long ticks = Decimals.unscaled(in[0], row);
            Instant instant = Instant.EPOCH
                    .plus(Math.floorDiv(ticks, perDay), Unit.DAY.base)
                    .plusNanos(Math.floorMod(ticks, perDay) * nanosPerTick);
            try {
                Texts.append(out, formatter.format(instant));
            } catch (DateTimeException e) {
                throw new BadRecordException(instant + " does not fit the pattern: " + e.getMessage());
            }
        });
    }

    private static Unit epochUnit(Arguments call) {
        Unit unit = Unit.named(call.literalText(1));
        if (unit != Unit.DAY && unit.compareTo(Unit.SECOND) < 0) {
            throw call.wrong(1, "'days', 'seconds', 'millis', 'micros' or 'nanos'");
        }
        return unit;
    }

    // Each of these is valid to Java, and would give a wrong text without any error.
    private static String pattern(Arguments call) {
        String pattern = call.literalText(1);
        String letters = pattern.replaceAll("'[^']*'", "");
        boolean foreign = letters.matches("(?s).*(%[A-Za-z]|[Hh][Hh](24|12)).*");
        boolean weekYear = letters.contains("Y") && !letters.contains("w");
        boolean dayOfYear = letters.contains("D") && letters.contains("M");
        boolean minuteInDate = letters.contains("m") && letters.matches("[^HhkK]*[yud][^HhkK]*");
        if (foreign || weekYear || dayOfYear || minuteInDate) {
            throw new PipelineException("'" + pattern + "' does not mean what it seems to. A pattern is Java's: write"
                    + " the year, month, day, hour, minute and second as in yyyy-MM-dd HH:mm:ss");
        }
        return pattern;
    }

    private static Expression parsing(Type type, Expression text, ValueParser parser) {
        Conversion conversion = Casts.parsing(parser);
        return new RowFunction(type, List.of(text), (in, row, out) -> conversion.append(in[0], row, out));
    }

    private static <T> T checked(Supplier<T> compile) {
        try {
            return compile.get();
        } catch (IllegalArgumentException e) {
            throw new PipelineException(String.valueOf(e.getMessage()), e);
        }
    }
}
