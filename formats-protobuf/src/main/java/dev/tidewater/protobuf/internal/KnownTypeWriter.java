package dev.tidewater.protobuf.internal;

import static dev.tidewater.protobuf.internal.TimeReader.MICROS_PER_SECOND;
import static dev.tidewater.protobuf.internal.TimeReader.NANOS_PER_MICRO;
import static dev.tidewater.protobuf.internal.TimeReader.NANOS_PER_SECOND;
import static java.util.Objects.requireNonNull;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.value.Utf8;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalTime;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Writes the well-known types of time, and Confluent's Decimal. Each method is a {@link Writer}. */
final class KnownTypeWriter {
    private static final BigInteger SECOND = BigInteger.valueOf(NANOS_PER_SECOND);
    /** As many characters as the longest decimal that is read can take. */
    private static final int MAX_DECIMAL_TEXT = 4 * DecimalReader.MAX_SIZE;

    private final Output out;
    private final Place place;

    KnownTypeWriter(Output out, Place place) {
        this.out = out;
        this.place = place;
    }

    void timestamp(Column column, int row) {
        long perSecond = column.type().typeId() == Type.TypeID.TIMESTAMP_NANO ? NANOS_PER_SECOND : MICROS_PER_SECOND;
        long value = ((LongColumn) column).get(row);
        long seconds = Math.floorDiv(value, perSecond);
        long nanos = Math.floorMod(value, perSecond) * (NANOS_PER_SECOND / perSecond);
        TimeReader.checkTimestamp(seconds, nanos, place);
        out.number(1, seconds);
        out.number(2, nanos);
    }

    void duration(Column column, int row) {
        BigInteger[] parts = decimalOf(column, row).unscaledValue().divideAndRemainder(SECOND);
        TimeReader.checkDuration(parts[0].longValue(), parts[1].longValue(), place);
        out.number(1, parts[0].longValue());
        out.number(2, parts[1].longValue());
    }

    void date(Column column, int row) {
        LocalDate date = LocalDate.ofEpochDay(((IntColumn) column).get(row));
        if (date.getYear() < 1 || date.getYear() > TimeReader.MAX_YEAR) {
            throw place.is(date + ", and a Date is of the years 1 to " + TimeReader.MAX_YEAR);
        }
        out.number(1, date.getYear());
        out.number(2, date.getMonthValue());
        out.number(3, date.getDayOfMonth());
    }

    void time(Column column, int row) {
        LocalTime time = LocalTime.ofNanoOfDay(((LongColumn) column).get(row) * NANOS_PER_MICRO);
        out.number(1, time.getHour());
        out.number(2, time.getMinute());
        out.number(3, time.getSecond());
        out.number(4, time.getNano());
    }

    /** Confluent's reader rounds to the precision, so it is never less than the value's own. */
    void decimal(Column column, int row) {
        BigDecimal value = decimalOf(column, row);
        byte[] unscaled = value.unscaledValue().toByteArray();
        int start = out.open(1);
        out.bytes(unscaled, 0, unscaled.length);
        out.close(start);
        out.number(2, column.type() instanceof Types.DecimalType type ? type.precision() : value.precision());
        out.number(3, value.scale());
    }

    private BigDecimal decimalOf(Column column, int row) {
        Object value = requireNonNull(JavaValues.get(column, row));
        if (!(value instanceof String text)) {
            return (BigDecimal) value;
        }
        try {
            return new BigDecimal(text.length() <= MAX_DECIMAL_TEXT ? text : "");
        } catch (NumberFormatException e) {
            BytesColumn texts = (BytesColumn) column;
            throw place.is(Utf8.quote(texts.bytes(), texts.start(row), texts.end(row)) + ", which is not a decimal");
        }
    }
}
