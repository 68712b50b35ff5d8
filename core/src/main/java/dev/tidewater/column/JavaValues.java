package dev.tidewater.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/**
 * Moves single values between columns and the Java objects of Iceberg's generic records: {@code String},
 * {@code BigDecimal}, {@code UUID}, the {@code java.time} types, {@code ByteBuffer} for binary, {@code byte[]} for
 * fixed, {@code List}, {@code Map} and {@code Record}. It allocates for each value, so keep it off hot paths.
 */
public final class JavaValues {
    private static final int NANOS_PER_MICRO = 1_000;

    private JavaValues() {}

    /** Returns a row's value, which shares nothing with the column. */
    public static @Nullable Object get(Column column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        Type type = column.type();
        return switch (type.typeId()) {
            case BOOLEAN -> ((BooleanColumn) column).get(row);
            case INTEGER -> ((IntColumn) column).get(row);
            case LONG -> ((LongColumn) column).get(row);
            case FLOAT -> ((FloatColumn) column).get(row);
            case DOUBLE -> ((DoubleColumn) column).get(row);
            case DATE -> DateTimeUtil.dateFromDays(((IntColumn) column).get(row));
            case TIME -> DateTimeUtil.timeFromMicros(((LongColumn) column).get(row));
            case TIMESTAMP, TIMESTAMP_NANO -> timestamp(type, ((LongColumn) column).get(row));
            case STRING -> new String(bytes(column, row), UTF_8);
            case UUID -> UUIDUtil.convert(bytes(column, row));
            case FIXED -> bytes(column, row);
            case BINARY -> ByteBuffer.wrap(bytes(column, row));
            case DECIMAL -> decimal(column, row);
            case STRUCT -> struct((StructColumn) column, row);
            case LIST -> list((ListColumn) column, row);
            case MAP -> map((MapColumn) column, row);
            default -> throw new IllegalArgumentException("Columns of type " + type + " are not supported");
        };
    }

    /**
     * Appends a value.
     *
     * @throws ClassCastException if it is not of the class that {@link #get} returns for the column's type
     * @throws ArithmeticException if a decimal, a time or a fixed value does not fit the column's type exactly
     */
    public static void append(Column column, @Nullable Object value) {
        if (value == null) {
            column.appendNull();
            return;
        }
        Type type = column.type();
        if (!fits(type, value)) {
            Object shown = value instanceof byte[] bytes ? "A value of " + bytes.length + " bytes" : value;
            throw new ArithmeticException(shown + " does not fit " + type);
        }
        switch (type.typeId()) {
            case BOOLEAN -> ((BooleanColumn) column).append((Boolean) value);
            case INTEGER -> ((IntColumn) column).append((Integer) value);
            case LONG -> ((LongColumn) column).append((Long) value);
            case FLOAT -> ((FloatColumn) column).append((Float) value);
            case DOUBLE -> ((DoubleColumn) column).append((Double) value);
            case DATE -> ((IntColumn) column).append(DateTimeUtil.daysFromDate((LocalDate) value));
            case TIME -> ((LongColumn) column).append(DateTimeUtil.microsFromTime((LocalTime) value));
            case TIMESTAMP -> ((LongColumn) column).append(DateTimeUtil.microsFromTimestamptz(inUtc(type, value)));
            case TIMESTAMP_NANO -> ((LongColumn) column).append(DateTimeUtil.nanosFromTimestamptz(inUtc(type, value)));
            case STRING -> appendBytes(column, ((String) value).getBytes(UTF_8));
            case UUID -> appendBytes(column, UUIDUtil.convert((UUID) value));
            case FIXED -> appendBytes(column, (byte[]) value);
            case BINARY -> appendBytes(column, ByteBuffers.toByteArray((ByteBuffer) value));
            case DECIMAL -> appendDecimal(column, (BigDecimal) value);
            case STRUCT -> appendStruct((StructColumn) column, (StructLike) value);
            case LIST -> appendList((ListColumn) column, (List<?>) value);
            case MAP -> appendMap((MapColumn) column, (Map<?, ?>) value);
            default -> throw new IllegalArgumentException("Columns of type " + type + " are not supported");
        }
    }

    private static boolean fits(Type type, Object value) {
        return switch (type.typeId()) {
            case TIME, TIMESTAMP -> ((TemporalAccessor) value).get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MICRO == 0;
            case FIXED -> ((byte[]) value).length == ((Types.FixedType) type).length();
            default -> true;
        };
    }

    private static Object timestamp(Type type, long value) {
        OffsetDateTime utc = type.typeId() == Type.TypeID.TIMESTAMP
                ? DateTimeUtil.timestamptzFromMicros(value)
                : DateTimeUtil.timestamptzFromNanos(value);
        return hasZone(type) ? utc : utc.toLocalDateTime();
    }

    private static OffsetDateTime inUtc(Type type, Object value) {
        return hasZone(type) ? (OffsetDateTime) value : ((LocalDateTime) value).atOffset(ZoneOffset.UTC);
    }

    private static boolean hasZone(Type type) {
        return type.equals(Types.TimestampType.withZone()) || type.equals(Types.TimestampNanoType.withZone());
    }

    private static byte[] bytes(Column column, int row) {
        BytesColumn values = (BytesColumn) column;
        return Arrays.copyOfRange(values.bytes(), values.start(row), values.end(row));
    }

    private static BigDecimal decimal(Column column, int row) {
        int scale = ((Types.DecimalType) column.type()).scale();
        return column instanceof LongColumn narrow
                ? BigDecimal.valueOf(narrow.get(row), scale)
                : new BigDecimal(new BigInteger(bytes(column, row)), scale);
    }

    private static GenericRecord struct(StructColumn column, int row) {
        GenericRecord record = GenericRecord.create(column.type().asStructType());
        for (int i = 0; i < column.fields().size(); i++) {
            record.set(i, get(column.fields().get(i), row));
        }
        return record;
    }

    private static List<@Nullable Object> list(ListColumn column, int row) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (int i = column.start(row); i < column.end(row); i++) {
            elements.add(get(column.elements(), i));
        }
        return elements;
    }

    private static Map<@Nullable Object, @Nullable Object> map(MapColumn column, int row) {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (int i = column.start(row); i < column.end(row); i++) {
            entries.put(get(column.keys(), i), get(column.values(), i));
        }
        return entries;
    }

    private static void appendBytes(Column column, byte[] value) {
        ((BytesColumn) column).append(value, 0, value.length);
    }

    private static void appendDecimal(Column column, BigDecimal value) {
        Types.DecimalType type = (Types.DecimalType) column.type();
        BigDecimal scaled = value.setScale(type.scale());
        if (scaled.precision() > type.precision()) {
            throw new ArithmeticException(value + " does not fit " + type);
        }
        if (column instanceof LongColumn narrow) {
            narrow.append(scaled.unscaledValue().longValueExact());
            return;
        }
        byte[] shortest = scaled.unscaledValue().toByteArray();
        byte[] wide = new byte[BytesColumn.WIDE_DECIMAL_BYTES];
        Arrays.fill(wide, (byte) (scaled.signum() < 0 ? -1 : 0));
        System.arraycopy(shortest, 0, wide, wide.length - shortest.length, shortest.length);
        appendBytes(column, wide);
    }

    private static void appendStruct(StructColumn column, StructLike value) {
        for (int i = 0; i < column.fields().size(); i++) {
            append(column.fields().get(i), value.get(i, Object.class));
        }
        column.endRow();
    }

    private static void appendList(ListColumn column, List<?> elements) {
        for (Object element : elements) {
            append(column.elements(), element);
        }
        column.endRow();
    }

    private static void appendMap(MapColumn column, Map<?, ?> entries) {
        entries.forEach((key, value) -> {
            append(column.keys(), key);
            append(column.values(), value);
        });
        column.endRow();
    }
}
