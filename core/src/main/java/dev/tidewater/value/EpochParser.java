package dev.tidewater.value;

import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Reads a count of a declared unit. Years outside 0 to 9999 are refused, as the usual sign of a wrong unit. */
final class EpochParser extends TemporalParser {
    private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
    private static final long END_DAY = LocalDate.of(10_000, 1, 1).toEpochDay();

    private static final IntegerParser COUNT = new IntegerParser(Types.LongType.get());

    private final ValueParser text;
    private final String unitName;
    // The number times ten to this scale is in ticks: a date's days or seconds, or else the column's own unit.
    private final int scale;
    private final long ticksPerDay;
    // Whole counts from zero up to this one are in range and need only be multiplied.
    private final long maxPlainCount;

    EpochParser(Type type, ChronoUnit unit) {
        super(type);
        boolean date = type.typeId() == Type.TypeID.DATE;
        int tickDigits = date ? 0 : inNanos ? IsoText.NANO_DIGITS : IsoText.MICRO_DIGITS;
        this.text = of(type);
        this.unitName = unit.name().toLowerCase(Locale.ROOT);
        this.scale = date && unit == ChronoUnit.DAYS ? 0 : tickDigits - digitsOf(unit);
        this.ticksPerDay = unit == ChronoUnit.DAYS ? 1 : IsoText.SECONDS_PER_DAY * Numerals.powerOfTen(tickDigits);
        long days = type.typeId() == Type.TypeID.TIME ? 1 : Math.min(END_DAY, Long.MAX_VALUE / ticksPerDay);
        this.maxPlainCount = date || scale < 0 ? -1 : (days * ticksPerDay - 1) / Numerals.powerOfTen(scale);
    }

    @Override
    public int appendPrefix(Column column, byte[] bytes, int from, int limit) {
        int end = maxPlainCount < 0 ? NO_PREFIX : COUNT.appendPrefix(column, bytes, from, limit);
        if (end == NO_PREFIX) {
            return NO_PREFIX;
        }
        long[] values = ((LongColumn) column).values();
        int row = column.size() - 1;
        if (values[row] < 0 || values[row] > maxPlainCount) {
            column.truncate(row);
            return NO_PREFIX;
        }
        values[row] *= Numerals.powerOfTen(scale);
        return end;
    }

    @Override
    void parse(Column column, byte[] bytes, int from, int to) {
        if (tookWhole(column, bytes, from, to)) {
            return;
        }
        long shape = Numerals.shape(bytes, from, to);
        if (shape == Numerals.MALFORMED) {
            text.parse(column, bytes, from, to);
            return;
        }
        long ticks = floor(bytes, from, to, shape, scale);
        long day = Math.floorDiv(ticks, ticksPerDay);
        if (type.typeId() == Type.TypeID.TIME ? day != 0 : day < FIRST_DAY || day >= END_DAY) {
            throw refuse(bytes, from, to, "as " + unitName + " " + Numerals.OUT_OF_RANGE);
        }
        if (column instanceof LongColumn longs) {
            longs.append(ticks);
        } else if (day * ticksPerDay == ticks && Numerals.isWhole(from, shape, scale)) {
            ((IntColumn) column).append((int) day);
        } else {
            throw refuse(bytes, from, to, LOSES_TIME);
        }
    }

    ValueWriter writer() {
        return (column, row, out, at) -> {
            long ticks =
                    column instanceof IntColumn days ? days.get(row) * ticksPerDay : ((LongColumn) column).get(row);
            return NumberText.trimmed(ticks, scale, 0, out, at);
        };
    }

    private static int digitsOf(ChronoUnit unit) {
        return switch (unit) {
            case SECONDS -> 0;
            case MILLIS -> 3;
            case MICROS -> IsoText.MICRO_DIGITS;
            case NANOS -> IsoText.NANO_DIGITS;
            default ->
                throw new IllegalArgumentException("the unit must be SECONDS, MILLIS, MICROS, NANOS or, for a date,"
                        + " DAYS, but is " + unit.name());
        };
    }
}
