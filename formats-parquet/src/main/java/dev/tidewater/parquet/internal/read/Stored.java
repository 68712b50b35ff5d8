package dev.tidewater.parquet.internal.read;

import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;

/**
 * What the values of a file's column mean.
 *
 * @param type the narrowest that holds them
 * @param nanosPerUnit of a time or timestamp; otherwise zero
 */
record Stored(Type type, long nanosPerUnit, boolean unsigned) {
    static final long MICROS = 1_000;

    private static final long MILLIS = 1_000_000;
    private static final int MAX_PRECISION = 38;
    private static final int UNSIGNED_LONG_DIGITS = 20;

    private Stored(Type type) {
        this(type, 0, false);
    }

    /**
     * Reads the newer annotation, or else the older.
     *
     * @throws UnsupportedOperationException if no type holds the values
     */
    static Stored of(SchemaElement element) {
        LogicalType logical = element.logicalType;
        if (logical != null && logical.isSet()) {
            return switch (logical.getSetField()) {
                case STRING, ENUM, JSON -> new Stored(Types.StringType.get());
                case DATE -> new Stored(Types.DateType.get());
                case UUID -> uuid(element);
                case FLOAT16 -> new Stored(Types.FloatType.get());
                case DECIMAL -> decimal(element, logical.getDECIMAL().precision, logical.getDECIMAL().scale);
                case TIME -> new Stored(Types.TimeType.get(), nanos(logical.getTIME().unit), false);
                case TIMESTAMP -> timestamp(nanos(logical.getTIMESTAMP().unit), logical.getTIMESTAMP().isAdjustedToUTC);
                case INTEGER ->
                    logical.getINTEGER().isSigned ? plain(element) : unsigned(logical.getINTEGER().bitWidth);
                default -> plain(element);
            };
        }
        ConvertedType converted = element.converted_type;
        if (converted == null) {
            return plain(element);
        }
        return switch (converted) {
            case UTF8, ENUM, JSON -> new Stored(Types.StringType.get());
            case DATE -> new Stored(Types.DateType.get());
            case DECIMAL -> decimal(element, element.precision, element.scale);
            case TIME_MILLIS -> new Stored(Types.TimeType.get(), MILLIS, false);
            case TIME_MICROS -> new Stored(Types.TimeType.get(), MICROS, false);
            case TIMESTAMP_MILLIS -> timestamp(MILLIS, true);
            case TIMESTAMP_MICROS -> timestamp(MICROS, true);
            case UINT_32 -> unsigned(Integer.SIZE);
            case UINT_64 -> unsigned(Long.SIZE);
            case INTERVAL -> throw unsupported(element, "an interval");
            default -> plain(element);
        };
    }

    private static Stored plain(SchemaElement element) {
        return switch (element.type) {
            case BOOLEAN -> new Stored(Types.BooleanType.get());
            case INT32 -> new Stored(Types.IntegerType.get());
            case INT64 -> new Stored(Types.LongType.get());
            // Spark and Hive write these. They have nanoseconds, seldom used, and reach years that no long of those
            // does.
            case INT96 -> new Stored(Types.TimestampType.withZone(), 1, false);
            case FLOAT -> new Stored(Types.FloatType.get());
            case DOUBLE -> new Stored(Types.DoubleType.get());
            case BYTE_ARRAY -> new Stored(Types.BinaryType.get());
            case FIXED_LEN_BYTE_ARRAY -> new Stored(Types.FixedType.ofLength(element.type_length));
        };
    }

    private static Stored uuid(SchemaElement element) {
        if (!plain(element).type().equals(Types.FixedType.ofLength(16))) {
            throw unsupported(element, "a UUID that is not of 16 bytes");
        }
        return new Stored(Types.UUIDType.get());
    }

    private static Stored unsigned(int bits) {
        if (bits < Integer.SIZE) {
            return new Stored(Types.IntegerType.get());
        }
        return new Stored(
                bits == Integer.SIZE ? Types.LongType.get() : Types.DecimalType.of(UNSIGNED_LONG_DIGITS, 0), 0, true);
    }

    private static Stored decimal(SchemaElement element, int precision, int scale) {
        if (precision > MAX_PRECISION) {
            throw unsupported(element, "a decimal of " + precision + " digits");
        }
        return new Stored(Types.DecimalType.of(precision, scale));
    }

    private static Stored timestamp(long nanosPerUnit, boolean zoned) {
        Type micros = zoned ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone();
        Type nanos = zoned ? Types.TimestampNanoType.withZone() : Types.TimestampNanoType.withoutZone();
        return new Stored(nanosPerUnit == 1 ? nanos : micros, nanosPerUnit, false);
    }

    private static long nanos(TimeUnit unit) {
        return unit.isSetMILLIS() ? MILLIS : unit.isSetMICROS() ? MICROS : 1;
    }

    private static UnsupportedOperationException unsupported(SchemaElement element, String what) {
        return new UnsupportedOperationException("field '" + element.name + "' is " + what + ", which no column can"
                + " hold. To read the others, declare them, with Parquet.files(\"name type, ...\")");
    }
}
