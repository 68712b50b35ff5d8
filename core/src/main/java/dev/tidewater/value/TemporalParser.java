package dev.tidewater.value;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** What the parsers of dates, times and timestamps share. */
abstract class TemporalParser extends ValueParser {
    static final String LOSES_OFFSET = "its offset would be lost";
    static final String LOSES_TIME = "its time of day would be lost";

    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long MICROS_PER_SECOND = 1_000_000;

    final boolean inNanos;
    final boolean zoned;

    TemporalParser(Type type) {
        super(type);
        this.inNanos = type.typeId() == Type.TypeID.TIMESTAMP_NANO;
        this.zoned = isZoned(type);
    }

    static boolean isZoned(Type type) {
        return type.equals(Types.TimestampType.withZone()) || type.equals(Types.TimestampNanoType.withZone());
    }

    /**
     * Converts to the column's unit, and cuts what is finer.
     *
     * @throws ArithmeticException outside the years 1677 to 2262, if the unit is nanoseconds
     */
    final long ticks(long second, int nano) {
        if (!inNanos) {
            return Math.multiplyExact(second, MICROS_PER_SECOND) + nano / 1000;
        }
        // Borrows a second, or the earliest values would overflow before their fraction is added.
        int borrowed = second < 0 ? 1 : 0;
        return Math.addExact(
                Math.multiplyExact(second + borrowed, NANOS_PER_SECOND), nano - borrowed * NANOS_PER_SECOND);
    }

    /** Appends the value if {@link #appendPrefix} takes all of the text, and otherwise says what is wrong with it. */
    final void parseIso(Column column, byte[] bytes, int from, int to, String example) {
        if (!tookWhole(column, bytes, from, to)) {
            throw isNumber(bytes, from, to)
                    ? refuse(bytes, from, to, "a number needs a declared unit")
                    : refuseText(bytes, from, to, example);
        }
    }

    BadRecordException refuseText(byte[] bytes, int from, int to, String example) {
        return refuse(bytes, from, to, "expected one that exists, spelled like " + example);
    }
}
