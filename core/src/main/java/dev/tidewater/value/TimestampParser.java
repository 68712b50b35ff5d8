package dev.tidewater.value;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Reads the four timestamp types from ISO text. A date alone is its midnight, and text without an offset is UTC. */
final class TimestampParser extends TemporalParser {
    TimestampParser(Type type) {
        super(type);
    }

    @Override
    public int appendPrefix(Column column, byte[] bytes, int from, int limit) {
        int day = IsoText.epochDay(bytes, from, limit);
        if (day == IsoText.INVALID) {
            return NO_PREFIX;
        }
        long second = (long) day * IsoText.SECONDS_PER_DAY;
        int at = from + IsoText.DATE_LENGTH;
        if (at == limit || !IsoText.separatesDateFromTime(bytes[at])) {
            return store(column, second, 0, at);
        }
        long time = IsoText.time(bytes, at + 1, limit);
        if (time < 0) {
            return NO_PREFIX;
        }
        second += IsoText.secondOfDay(time);
        at += 1 + IsoText.length(time);
        if (zoned && at < limit) {
            long zone = bytes[at] == 'Z' ? 1 : zone(bytes, at, limit);
            second -= zone >> Integer.SIZE;
            at += (int) zone;
        }
        return store(column, second, IsoText.nanoOfSecond(time), at);
    }

    @Override
    void parse(Column column, byte[] bytes, int from, int to) {
        parseIso(column, bytes, from, to, zoned ? "2024-03-09T14:25:36.120Z" : "2024-03-09T14:25:36.120");
    }

    @Override
    BadRecordException refuseText(byte[] bytes, int from, int to, String example) {
        if (isReadAs(inNanos ? Types.TimestampNanoType.withZone() : Types.TimestampType.withZone(), bytes, from, to)) {
            return refuse(bytes, from, to, LOSES_OFFSET + ", which a timestamptz would apply");
        }
        return isReadAs(Types.TimestampType.withZone(), bytes, from, to)
                ? refuse(bytes, from, to, Numerals.OUT_OF_RANGE)
                : super.refuseText(bytes, from, to, example);
    }

    private static boolean isReadAs(Type other, byte[] bytes, int from, int to) {
        return new TimestampParser(other).tookWhole(Column.of(other), bytes, from, to);
    }

    private int store(Column column, long second, int nano, int end) {
        try {
            ((LongColumn) column).append(ticks(second, nano));
            return end;
        } catch (ArithmeticException e) {
            return NO_PREFIX;
        }
    }

    /** Returns an offset's seconds in the high half and the length of its text in the low; zero if there is none. */
    private static long zone(byte[] bytes, int from, int limit) {
        int at = bytes[from] == ' ' && from + 1 < limit ? from + 1 : from;
        byte sign = bytes[at];
        if (sign != '+' && sign != '-') {
            boolean utc = limit - at >= "utc".length() && spells(bytes, at, at + "utc".length(), "utc");
            return utc ? at + "utc".length() - from : (sign | 0x20) == 'z' ? at + 1 - from : 0;
        }
        int hours = IsoText.twoDigits(bytes, at + 1, limit);
        int end = at + "+02".length();
        int minutesAt = end < limit && bytes[end] == ':' ? end + 1 : end;
        int minutes = IsoText.twoDigits(bytes, minutesAt, limit);
        if (hours < 0 || hours > 23 || minutes > 59) {
            return 0;
        }
        long seconds = hours * 3600L + Math.max(minutes, 0) * 60L;
        return (sign == '-' ? -seconds : seconds) << Integer.SIZE | ((minutes < 0 ? end : minutesAt + 2) - from);
    }
}
