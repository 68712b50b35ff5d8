package dev.tidewater.parquet.internal.read;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.ValueParser;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.io.api.Binary;

/** Moves one value from a file's column to one of ours, exactly or not at all. */
final class Conversions {
    private static final long NANOS_PER_DAY = 86_400_000_000_000L;
    private static final int TRUSTED_LENGTH = 1 << 16;
    private static final int JULIAN_DAY_OF_1970 = 2_440_588;
    // Before these days, the values of a writer with the hybrid calendar mean other dates and times than ours.
    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
    private static final long FIRST_DAY_OF_1900 = LocalDate.of(1900, 1, 1).toEpochDay();

    private Conversions() {}

    /** Throws a {@link BadRecordException} that reads on after "field 'x' is ", or an {@link ArithmeticException}. */
    interface Conversion {
        void append(ColumnReader reader, Column column);
    }

    /** Whether the target holds the values of a type, or those of them that {@link #of} does not refuse. */
    static boolean canRead(Type stored, Type target) {
        return widens(stored, target)
                || widens(target, stored) && stored.typeId() == Type.TypeID.TIMESTAMP_NANO
                || stored.typeId() == Type.TypeID.BINARY && target.typeId() == Type.TypeID.STRING;
    }

    /** Whether the second type is the same as the first, or a wider or more precise one of its kind. */
    static boolean widens(Type from, Type to) {
        return to.isPrimitiveType() && TypeUtil.isPromotionAllowed(from, to.asPrimitiveType())
                || from.equals(Types.TimestampType.withZone()) && to.equals(Types.TimestampNanoType.withZone())
                || from.equals(Types.TimestampType.withoutZone()) && to.equals(Types.TimestampNanoType.withoutZone());
    }

    static Conversion of(SchemaElement element, Type target, boolean hybridCalendar) {
        Stored stored = Stored.of(element);
        ToLongFunction<ColumnReader> integer = integer(element, stored);
        ToDoubleFunction<ColumnReader> real = real(element);
        return switch (target.typeId()) {
            case BOOLEAN -> (reader, column) -> ((BooleanColumn) column).append(reader.getBoolean());
            case INTEGER -> (reader, column) -> ((IntColumn) column).append(reader.getInteger());
            case LONG -> (reader, column) -> ((LongColumn) column).append(integer.applyAsLong(reader));
            case FLOAT -> (reader, column) -> ((FloatColumn) column).append((float) real.applyAsDouble(reader));
            case DOUBLE -> (reader, column) -> ((DoubleColumn) column).append(real.applyAsDouble(reader));
            case DATE ->
                (reader, column) -> {
                    int day = reader.getInteger();
                    requireGregorian(hybridCalendar && day < FIRST_GREGORIAN_DAY);
                    ((IntColumn) column).append(day);
                };
            case TIME, TIMESTAMP, TIMESTAMP_NANO -> temporal(element, stored, target, hybridCalendar);
            case DECIMAL -> decimal(element, stored);
            case STRING -> {
                ValueParser text = ValueParser.of(target);
                yield (reader, column) -> {
                    byte[] bytes = bytes(reader);
                    text.append(column, bytes, 0, bytes.length);
                };
            }
            default ->
                (reader, column) -> {
                    byte[] bytes = bytes(reader);
                    ((BytesColumn) column).append(bytes, 0, bytes.length);
                };
        };
    }

    private static ToLongFunction<ColumnReader> integer(SchemaElement element, Stored stored) {
        return switch (element.type) {
            case INT32 ->
                stored.unsigned() ? reader -> Integer.toUnsignedLong(reader.getInteger()) : ColumnReader::getInteger;
            default -> ColumnReader::getLong;
        };
    }

    private static ToDoubleFunction<ColumnReader> real(SchemaElement element) {
        return switch (element.type) {
            case FLOAT -> ColumnReader::getFloat;
            case DOUBLE -> ColumnReader::getDouble;
            default -> reader -> half(littleEndian(reader).getShort());
        };
    }

    /** Half precision has a sign, five bits of exponent and ten of fraction. */
    private static double half(short bits) {
        int exponent = bits >> 10 & 0x1F;
        int fraction = bits & 0x3FF;
        double magnitude = exponent == 0x1F
                ? (fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN)
                : Math.scalb((double) (exponent == 0 ? fraction : fraction | 0x400), Math.max(exponent, 1) - 25);
        return bits < 0 ? -magnitude : magnitude;
    }

    private static Conversion decimal(SchemaElement element, Stored stored) {
        ToLongFunction<ColumnReader> integer = integer(element, stored);
        Function<ColumnReader, BigInteger> unscaled = switch (element.type) {
            case INT32, INT64 ->
                stored.unsigned()
                        ? reader -> new BigInteger(Long.toUnsignedString(reader.getLong()))
                        : reader -> BigInteger.valueOf(integer.applyAsLong(reader));
            default -> reader -> new BigInteger(bytes(reader));
        };
        int scale = ((Types.DecimalType) stored.type()).scale();
        return (reader, column) -> JavaValues.append(column, new BigDecimal(unscaled.apply(reader), scale));
    }

    private static Conversion temporal(SchemaElement element, Stored stored, Type target, boolean hybridCalendar) {
        long unit = target.typeId() == Type.TypeID.TIMESTAMP_NANO ? 1 : Stored.MICROS;
        long perDay = NANOS_PER_DAY / unit;
        ToLongFunction<ColumnReader> integer = integer(element, stored);
        ToLongFunction<ColumnReader> value = switch (element.type) {
            case INT96 ->
                reader -> {
                    ByteBuffer bytes = littleEndian(reader);
                    long time = inUnit(bytes.getLong(), 1, unit, target);
                    return Math.addExact(Math.multiplyExact(bytes.getInt() - (long) JULIAN_DAY_OF_1970, perDay), time);
                };
            default -> reader -> inUnit(integer.applyAsLong(reader), stored.nanosPerUnit(), unit, target);
        };
        boolean ofDay = target.typeId() == Type.TypeID.TIME;
        return (reader, column) -> {
            long ticks = value.applyAsLong(reader);
            if (ofDay && (ticks < 0 || ticks >= perDay)) {
                throw new BadRecordException(ticks + " microseconds after midnight, which is no time of day");
            }
            requireGregorian(hybridCalendar && ticks < FIRST_DAY_OF_1900 * perDay);
            ((LongColumn) column).append(ticks);
        };
    }

    private static long inUnit(long value, long from, long to, Type target) {
        if (from >= to) {
            return Math.multiplyExact(value, from / to);
        }
        if (value % (to / from) != 0) {
            throw new BadRecordException("more precise than a " + Schemas.describe(target) + ", which has microseconds"
                    + (target.typeId() == Type.TypeID.TIME ? "" : ". Declare it as a " + target + "_ns"));
        }
        return value / (to / from);
    }

    private static void requireGregorian(boolean isEarlier) {
        if (isEarlier) {
            throw new BadRecordException("so early that its meaning depends on the older calendar that Spark wrote it"
                    + " by. Write the file again with Spark 3 or later, in the rebase mode CORRECTED");
        }
    }

    private static ByteBuffer littleEndian(ColumnReader reader) {
        return ByteBuffer.wrap(bytes(reader)).order(ByteOrder.LITTLE_ENDIAN);
    }

    // parquet-java allocates the length that a value claims before it looks whether the page holds that much.
    private static byte[] bytes(ColumnReader reader) {
        Binary value = reader.getBinary();
        if (value.length() > TRUSTED_LENGTH && value.toByteBuffer().remaining() != value.length()) {
            throw new IllegalArgumentException("a value is longer than its page");
        }
        return value.getBytesUnsafe();
    }
}
