package dev.tidewater.column;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.iceberg.types.Types.NestedField.optional;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Seeded types, nested at random, and values of them. */
final class RandomValues {
    private static final List<Type> PRIMITIVES = List.of(
            Types.BooleanType.get(),
            Types.IntegerType.get(),
            Types.LongType.get(),
            Types.FloatType.get(),
            Types.DoubleType.get(),
            Types.DecimalType.of(18, 3),
            Types.DecimalType.of(19, 0),
            Types.DecimalType.of(38, 38),
            Types.DateType.get(),
            Types.TimeType.get(),
            Types.TimestampType.withZone(),
            Types.TimestampType.withoutZone(),
            Types.TimestampNanoType.withZone(),
            Types.TimestampNanoType.withoutZone(),
            Types.StringType.get(),
            Types.UUIDType.get(),
            Types.BinaryType.get());

    private final Random random;
    private int lastId;

    RandomValues(Random random) {
        this.random = random;
    }

    Type type(int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(5)) {
            case 1 -> Types.ListType.ofOptional(++lastId, type(depth - 1));
            case 2 -> Types.MapType.ofOptional(++lastId, ++lastId, Types.StringType.get(), type(depth - 1));
            case 3 ->
                Types.StructType.of(optional(++lastId, "a", type(depth - 1)), optional(++lastId, "b", type(depth - 1)));
            default -> PRIMITIVES.get(random.nextInt(PRIMITIVES.size()));
        };
    }

    List<Object> values(Type type, int most) {
        return Stream.generate(() -> random.nextInt(4) == 0 ? null : value(type))
                .limit(random.nextInt(most + 1))
                .toList();
    }

    private Object value(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> random.nextBoolean();
            case INTEGER -> random.nextInt();
            case LONG -> random.nextLong();
            case FLOAT -> Float.intBitsToFloat(random.nextInt());
            case DOUBLE -> Double.longBitsToDouble(random.nextLong());
            case DECIMAL -> decimal((Types.DecimalType) type);
            case DATE -> LocalDate.ofEpochDay(random.nextInt(-1_000_000, 1_000_000));
            case TIME -> LocalTime.ofNanoOfDay(random.nextLong(86_400_000_000L) * 1_000);
            case TIMESTAMP -> timestamp(((Types.TimestampType) type).shouldAdjustToUTC(), 1_000);
            case TIMESTAMP_NANO -> timestamp(((Types.TimestampNanoType) type).shouldAdjustToUTC(), 1);
            case STRING -> text();
            case UUID -> new UUID(random.nextLong(), random.nextLong());
            case BINARY -> ByteBuffer.wrap(text().getBytes(UTF_8));
            case LIST -> values(type.asListType().elementType(), 4);
            case MAP -> map(type.asMapType());
            default -> struct(type.asStructType());
        };
    }

    private BigDecimal decimal(Types.DecimalType type) {
        BigInteger unscaled = new BigInteger(random.nextInt(130), random).mod(BigInteger.TEN.pow(type.precision()));
        return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), type.scale());
    }

    private Object timestamp(boolean withZone, int nanosPerUnit) {
        LocalDateTime time = LocalDateTime.ofEpochSecond(
                random.nextInt(), random.nextInt(1_000_000_000 / nanosPerUnit) * nanosPerUnit, ZoneOffset.UTC);
        return withZone ? time.atOffset(ZoneOffset.UTC) : time;
    }

    private String text() {
        return "aé🌊".repeat(random.nextInt(9));
    }

    private Map<String, Object> map(Types.MapType type) {
        Map<String, Object> entries = new HashMap<>();
        values(type.valueType(), 3).forEach(value -> entries.put(text(), value));
        return entries;
    }

    private GenericRecord struct(Types.StructType type) {
        GenericRecord record = GenericRecord.create(type);
        for (int i = 0; i < record.size(); i++) {
            record.set(
                    i,
                    random.nextInt(4) == 0 ? null : value(type.fields().get(i).type()));
        }
        return record;
    }
}
