package dev.tidewater.value;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import org.apache.iceberg.types.Type;

/** Reads {@code date} from ISO text, which may go on to name midnight, as tools without a date type write it. */
final class DateParser extends TemporalParser {
    DateParser(Type type) {
        super(type);
    }

    @Override
    public int appendPrefix(Column column, byte[] bytes, int from, int limit) {
        int day = IsoText.epochDay(bytes, from, limit);
        if (day == IsoText.INVALID) {
            return NO_PREFIX;
        }
        ((IntColumn) column).append(day);
        long time = timeAfterDate(bytes, from, limit);
        boolean midnight = time >= 0 && IsoText.secondOfDay(time) == 0 && IsoText.nanoOfSecond(time) == 0;
        return from + IsoText.DATE_LENGTH + (midnight ? 1 + IsoText.length(time) : 0);
    }

    @Override
    void parse(Column column, byte[] bytes, int from, int to) {
        parseIso(column, bytes, from, to, "2024-03-09");
    }

    @Override
    BadRecordException refuseText(byte[] bytes, int from, int to, String example) {
        return timeAfterDate(bytes, from, to) >= 0 && IsoText.epochDay(bytes, from, to) != IsoText.INVALID
                ? refuse(bytes, from, to, "its time of day or offset would be lost")
                : super.refuseText(bytes, from, to, example);
    }

    private static long timeAfterDate(byte[] bytes, int from, int limit) {
        int at = from + IsoText.DATE_LENGTH;
        return at < limit && IsoText.separatesDateFromTime(bytes[at])
                ? IsoText.time(bytes, at + 1, limit)
                : IsoText.INVALID;
    }
}
