package dev.tidewater.internal.expression;

import dev.tidewater.PipelineException;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import org.apache.iceberg.types.Type;

/** A unit of time, as functions and intervals name it. */
enum Unit {
    YEAR(ChronoUnit.MONTHS, 12),
    QUARTER(ChronoUnit.MONTHS, 3),
    MONTH(ChronoUnit.MONTHS, 1),
    WEEK(ChronoUnit.DAYS, 7),
    DAY(ChronoUnit.DAYS, 1),
    HOUR(ChronoUnit.HOURS, 1),
    MINUTE(ChronoUnit.MINUTES, 1),
    SECOND(ChronoUnit.SECONDS, 1),
    MILLISECOND(ChronoUnit.MILLIS, 1),
    MICROSECOND(ChronoUnit.MICROS, 1),
    NANOSECOND(ChronoUnit.NANOS, 1);

    private static final long NANOS_PER_DAY = Family.MICROS_PER_DAY * 1_000;

    final ChronoUnit base;
    final int multiple;

    Unit(ChronoUnit base, int multiple) {
        this.base = base;
        this.multiple = multiple;
    }

    /** Takes the singular or the plural in any case, and also millis, micros and nanos. */
    static Unit named(String name) {
        for (Unit unit : values()) {
            if (name.equalsIgnoreCase(unit.name())
                    || name.equalsIgnoreCase(unit.name() + "s")
                    || (unit.multiple == 1 && name.equalsIgnoreCase(unit.base.name()))) {
                return unit;
            }
        }
        throw new PipelineException("there is no unit '" + name + "' among "
                + Arrays.toString(values()).toLowerCase(Locale.ROOT));
    }

    boolean isMonths() {
        return base == ChronoUnit.MONTHS;
    }

    /** How many of a type's ticks make this unit, or 0 if it is less than one. Not for months. */
    long ticks(Type type) {
        return base.getDuration().toNanos() * multiple / (NANOS_PER_DAY / Family.ticksPerDay(type));
    }
}
