package dev.tidewater.value;

import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import org.apache.iceberg.types.Type;

/** Reads {@code time} from ISO text, cut at microseconds. */
final class TimeParser extends TemporalParser {
    TimeParser(Type type) {
        super(type);
    }

    @Override
    public int appendPrefix(Column column, byte[] bytes, int from, int limit) {
        long time = IsoText.time(bytes, from, limit);
        if (time < 0) {
            return NO_PREFIX;
        }
        ((LongColumn) column).append(ticks(IsoText.secondOfDay(time), IsoText.nanoOfSecond(time)));
        return from + IsoText.length(time);
    }

    @Override
    void parse(Column column, byte[] bytes, int from, int to) {
        parseIso(column, bytes, from, to, "14:25:36.120");
    }
}
