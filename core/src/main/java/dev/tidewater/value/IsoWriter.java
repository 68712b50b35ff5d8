package dev.tidewater.value;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import java.time.LocalDate;
import org.apache.iceberg.types.Type;

/** Writes dates, times and timestamps in ISO 8601, with seconds, and with as long a fraction as the value needs. */
final class IsoWriter implements ValueWriter {
    private static final int MAX_LENGTH = "+5881580-07-11T14:25:36.123456789Z".length();
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private final Type.TypeID kind;
    private final boolean zoned;

    IsoWriter(Type type) {
        this.kind = type.typeId();
        this.zoned = TemporalParser.isZoned(type);
    }

    @Override
    public int write(Column column, int row, BytesColumn text, int at) {
        byte[] out = text.reserveAt(at, MAX_LENGTH);
        if (kind == Type.TypeID.DATE) {
            return date(((IntColumn) column).get(row), text, at);
        }
        long ticks = ((LongColumn) column).get(row);
        boolean inNanos = kind == Type.TypeID.TIMESTAMP_NANO;
        long second = inNanos ? Math.floorDiv(ticks, NANOS_PER_SECOND) : Math.floorDiv(ticks, MICROS_PER_SECOND);
        int fraction = (int) (ticks - second * (inNanos ? NANOS_PER_SECOND : MICROS_PER_SECOND));
        int end = at;
        if (kind != Type.TypeID.TIME) {
            end = date(Math.floorDiv(second, IsoText.SECONDS_PER_DAY), text, at);
            out = text.bytes();
            out[end++] = 'T';
        }
        int secondOfDay = Math.floorMod(second, IsoText.SECONDS_PER_DAY);
        end = pairs(secondOfDay / 3600, secondOfDay / 60 % 60, secondOfDay % 60, ':', out, end);
        end = fraction(fraction, inNanos ? IsoText.NANO_DIGITS : IsoText.MICRO_DIGITS, out, end);
        if (zoned) {
            out[end++] = 'Z';
        }
        return end;
    }

    private static int date(long epochDay, BytesColumn text, int at) {
        LocalDate date = LocalDate.ofEpochDay(epochDay);
        int year = date.getYear();
        if (year < 0 || year > 9999) {
            return ByteText.ascii(date.toString(), text, at);
        }
        pair(year / 100, text.bytes(), at);
        return pairs(year % 100, date.getMonthValue(), date.getDayOfMonth(), '-', text.bytes(), at + 2);
    }

    private static int fraction(int fraction, int digits, byte[] out, int at) {
        if (fraction == 0) {
            return at;
        }
        out[at] = '.';
        int rest = fraction;
        for (int i = digits; i > 0; i--) {
            out[at + i] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        int last = at + digits;
        while (out[last] == '0') {
            last--;
        }
        return last + 1;
    }

    private static int pairs(int first, int second, int third, char between, byte[] out, int at) {
        pair(first, out, at);
        out[at + 2] = (byte) between;
        pair(second, out, at + 3);
        out[at + 5] = (byte) between;
        pair(third, out, at + 6);
        return at + "14:25:36".length();
    }

    private static void pair(int value, byte[] out, int at) {
        out[at] = (byte) ('0' + value / 10);
        out[at + 1] = (byte) ('0' + value % 10);
    }
}
