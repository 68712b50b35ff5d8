package dev.tidewater.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.iceberg.types.Type;

/** Reads dates, times and timestamps by a declared pattern. */
final class PatternParser extends TemporalParser {
    private final String pattern;
    private final DateTimeFormatter formatter;

    PatternParser(Type type, String pattern) {
        super(type);
        this.pattern = pattern;
        this.formatter = new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(pattern)
                // Strict parsing takes yyyy as a year of an era, and wants to be told which.
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
        checkPattern();
    }

    @Override
    void parse(Column column, byte[] bytes, int from, int to) {
        TemporalAccessor parsed;
        try {
            parsed = formatter.parse(new String(bytes, from, to - from, UTF_8));
        } catch (DateTimeException e) {
            throw refuse(bytes, from, to, "expected one that exists, in the pattern " + pattern);
        }
        try {
            store(column, parsed);
        } catch (DateTimeException e) {
            throw refuse(bytes, from, to, String.valueOf(e.getMessage()));
        } catch (ArithmeticException e) {
            throw refuse(bytes, from, to, Numerals.OUT_OF_RANGE);
        }
    }

    /** Each text is read back, since only that shows whether the pattern holds all of the value. */
    ValueWriter writer() {
        Column readBack = Column.of(type);
        return (column, row, out, at) -> {
            TemporalAccessor value = (TemporalAccessor) Objects.requireNonNull(JavaValues.get(column, row));
            byte[] text = formatter.format(withAllFields(value)).getBytes(UTF_8);
            readBack.clear();
            parse(readBack, text, 0, text.length);
            if (!value.equals(JavaValues.get(readBack, 0))) {
                throw new BadRecordException(value + ", which the pattern " + pattern + " would change to "
                        + Utf8.quote(text, 0, text.length) + ". Cut the value first, or use a fuller pattern.");
            }
            return out.writeAt(at, text, 0, text.length);
        };
    }

    private static TemporalAccessor withAllFields(TemporalAccessor value) {
        if (value instanceof OffsetDateTime instant) {
            return instant.atZoneSameInstant(ZoneId.of("UTC"));
        }
        return value instanceof LocalDate date ? date.atStartOfDay() : value;
    }

    /** Reads back a sample, so that a pattern such as YYYY-mm-dd fails before any data moves. */
    private void checkPattern() {
        try {
            if (pattern.replaceAll("'[^']*'", "").matches(".*[zv].*")) {
                throw new DateTimeException(
                        "a name such as CST stands for several zones; use an offset (X) or id (VV)");
            }
            LocalDateTime midnight = LocalDate.of(2024, 1, 9).atStartOfDay();
            store(Column.of(type), formatter.parse(formatter.format(midnight.atZone(ZoneId.of("UTC")))));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "the pattern " + pattern + " cannot give a " + Schemas.describe(type) + ": " + e.getMessage(), e);
        }
    }

    private void store(Column column, TemporalAccessor parsed) {
        if (!zoned && parsed.query(TemporalQueries.zone()) != null) {
            throw new DateTimeException(LOSES_OFFSET);
        }
        LocalDate date = parsed.query(TemporalQueries.localDate());
        LocalTime time = timeOf(parsed);
        if (type.typeId() == Type.TypeID.TIME) {
            if (parsed.isSupported(ChronoField.DAY_OF_MONTH) || !parsed.isSupported(ChronoField.NANO_OF_DAY)) {
                throw new DateTimeException("it must have a time of day and no date");
            }
            ((LongColumn) column).append(ticks(time.toSecondOfDay(), time.get(ChronoField.NANO_OF_SECOND)));
        } else if (date == null) {
            throw new DateTimeException("it needs a year (yyyy), a month (MM) and a day (dd)");
        } else if (column instanceof LongColumn timestamps) {
            LocalDateTime local = date.atTime(time);
            timestamps.append(
                    ticks(local.toEpochSecond(offsetOf(parsed, local)), time.get(ChronoField.NANO_OF_SECOND)));
        } else if (time.equals(LocalTime.MIDNIGHT)) {
            ((IntColumn) column).append(Math.toIntExact(date.toEpochDay()));
        } else {
            throw new DateTimeException(LOSES_TIME);
        }
    }

    private static LocalTime timeOf(TemporalAccessor parsed) {
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if (time != null) {
            return time;
        }
        if (Arrays.stream(ChronoField.values()).anyMatch(field -> field.isTimeBased() && parsed.isSupported(field))) {
            throw new DateTimeException("its time needs an hour (HH, or hh with a); MM is the month and mm the minute");
        }
        return LocalTime.MIDNIGHT;
    }

    private static ZoneOffset offsetOf(TemporalAccessor parsed, LocalDateTime local) {
        ZoneOffset offset = parsed.query(TemporalQueries.offset());
        ZoneId zone = parsed.query(TemporalQueries.zoneId());
        if (offset != null || zone == null) {
            return offset == null ? ZoneOffset.UTC : offset;
        }
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.size() != 1) {
            throw new DateTimeException("the clocks of " + zone + " skip or repeat that time");
        }
        return offsets.get(0);
    }
}
