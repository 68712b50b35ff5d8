package dev.tidewater.protobuf.internal;

import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import org.apache.iceberg.types.Type;

/** Reads Google's types of time. Each method is a {@link ValueReader}. */
final class TimeReader {
    static final long NANOS_PER_SECOND = 1_000_000_000;
    static final long MICROS_PER_SECOND = 1_000_000;
    static final int NANOS_PER_MICRO = 1_000;
    static final int MAX_YEAR = 9999;

    private static final long FIRST_SECOND = -62_135_596_800L;
    private static final long LAST_SECOND = 253_402_300_799L;
    private static final long MAX_DURATION_SECONDS = 315_576_000_000L;

    private final MessageReader parts;
    private final Place place;
    private final Column column;
    private final boolean nanoseconds;

    TimeReader(MessageReader parts, Place place, Column column) {
        this.parts = parts;
        this.place = place;
        this.column = column;
        this.nanoseconds = column.type().typeId() == Type.TypeID.TIMESTAMP_NANO;
    }

    static void checkTimestamp(long seconds, long nanos, Place place) {
        if (seconds < FIRST_SECOND || seconds > LAST_SECOND || nanos < 0 || nanos >= NANOS_PER_SECOND) {
            throw place.is(seconds + " s and " + nanos + " ns since 1970, which is not a Timestamp of the years 1 to "
                    + MAX_YEAR);
        }
    }

    static void checkDuration(long seconds, long nanos, Place place) {
        if (seconds < -MAX_DURATION_SECONDS
                || seconds > MAX_DURATION_SECONDS
                || nanos <= -NANOS_PER_SECOND
                || nanos >= NANOS_PER_SECOND) {
            throw place.is(seconds + " s and " + nanos + " ns, which is out of a Duration's range");
        }
    }

    void timestamp(byte[] bytes, long range) {
        parts.scan(bytes, range);
        long seconds = parts.bits(0);
        long nanos = parts.bits(1);
        checkTimestamp(seconds, nanos, place);
        if (!nanoseconds) {
            ((LongColumn) column).append(seconds * MICROS_PER_SECOND + nanos / NANOS_PER_MICRO);
        } else if (highOfNanos(seconds, nanos) == (seconds * NANOS_PER_SECOND + nanos) >> (Long.SIZE - 1)) {
            ((LongColumn) column).append(seconds * NANOS_PER_SECOND + nanos);
        } else {
            throw place.is(Instant.ofEpochSecond(seconds, nanos) + ", and nanoseconds reach only from 1677 to 2262");
        }
    }

    void duration(byte[] bytes, long range) {
        parts.scan(bytes, range);
        long seconds = parts.bits(0);
        long nanos = parts.bits(1);
        checkDuration(seconds, nanos, place);
        Decimals.append(column, highOfNanos(seconds, nanos), seconds * NANOS_PER_SECOND + nanos);
    }

    void date(byte[] bytes, long range) {
        parts.scan(bytes, range);
        int year = part(0);
        if ((year | part(1) | part(2)) == 0) {
            column.appendNull();
            return;
        }
        try {
            // The year 0 stands for no year, and so is refused as any impossible one is.
            int checked = year >= 1 && year <= MAX_YEAR ? year : Integer.MAX_VALUE;
            ((IntColumn) column)
                    .append((int) LocalDate.of(checked, part(1), part(2)).toEpochDay());
        } catch (DateTimeException e) {
            throw place.is("year " + year + ", month " + part(1) + ", day " + part(2) + ", which is not a whole date");
        }
    }

    void time(byte[] bytes, long range) {
        parts.scan(bytes, range);
        try {
            long nanos = LocalTime.of(part(0), part(1), part(2), part(3)).toNanoOfDay();
            ((LongColumn) column).append(nanos / NANOS_PER_MICRO);
        } catch (DateTimeException e) {
            throw place.is("not a time of day: " + e.getMessage());
        }
    }

    private int part(int index) {
        return ScalarReader.int32(parts.bits(index), place);
    }

    /** The upper 64 bits of the count of nanoseconds. */
    private static long highOfNanos(long seconds, long nanos) {
        long whole = seconds * NANOS_PER_SECOND;
        int carry = Long.compareUnsigned(whole + nanos, whole) < 0 ? 1 : 0;
        return Math.multiplyHigh(seconds, NANOS_PER_SECOND) + (nanos >> (Long.SIZE - 1)) + carry;
    }
}
