package dev.tidewater.avro;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.Conversion;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;

/** Random schemas and datums, and the values that the library's own conversions say they hold. */
final class RandomAvro {
    private static final List<Conversion<?>> CONVERSIONS = List.of(
            new Conversions.DecimalConversion(),
            new Conversions.UUIDConversion(),
            new TimeConversions.DateConversion(),
            new TimeConversions.TimeMillisConversion(),
            new TimeConversions.TimeMicrosConversion(),
            new TimeConversions.TimestampMillisConversion(),
            new TimeConversions.TimestampMicrosConversion(),
            new TimeConversions.LocalTimestampMillisConversion(),
            new TimeConversions.LocalTimestampMicrosConversion());
    private static final int[] CHARACTERS = "abc xyz\0é€😀".codePoints().toArray();

    private final Random random;
    private int names;

    RandomAvro(long seed) {
        this.random = new Random(seed);
    }

    Schema record(int depth) {
        List<Schema.Field> fields = some(5, () -> new Schema.Field("f" + names++, schema(depth)));
        fields.add(new Schema.Field("f" + names++, leaf()));
        return Schema.createRecord("R" + names++, null, "test", false, fields);
    }

    Object datum(Schema schema) {
        LogicalType logical = schema.getLogicalType();
        if (logical != null) {
            return Conversions.convertToRawType(logicalValue(logical), schema, logical, conversion(logical));
        }
        return switch (schema.getType()) {
            case NULL -> null;
            case BOOLEAN -> random.nextBoolean();
            case INT -> random.nextInt() >> random.nextInt(32);
            case LONG -> random.nextLong() >> random.nextInt(64);
            case FLOAT -> (float) random.nextGaussian();
            case DOUBLE -> random.nextGaussian() * 1e200;
            case STRING -> text();
            case BYTES -> ByteBuffer.wrap(bytes(random.nextInt(20)));
            case FIXED -> new GenericData.Fixed(schema, bytes(schema.getFixedSize()));
            case ENUM -> new GenericData.EnumSymbol(schema, any(schema.getEnumSymbols()));
            case UNION -> datum(any(schema.getTypes()));
            case ARRAY -> some(5, () -> datum(schema.getElementType()));
            case MAP -> {
                Map<String, Object> entries = new HashMap<>();
                some(4, this::text).forEach(key -> entries.put(key, datum(schema.getValueType())));
                yield entries;
            }
            case RECORD -> {
                GenericRecord record = new GenericData.Record(schema);
                schema.getFields().forEach(field -> record.put(field.pos(), datum(field.schema())));
                yield record;
            }
        };
    }

    /** In the form of {@link Datums#plain}. */
    static Object expected(Schema schema, Object datum) {
        LogicalType logical = schema.getLogicalType();
        if (logical != null) {
            // White space around a UUID means nothing to us.
            Object raw = datum instanceof CharSequence text ? text.toString().strip() : datum;
            Object value = Conversions.convertToLogicalType(raw, schema, logical, conversion(logical));
            return value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value;
        }
        return switch (schema.getType()) {
            case STRING, ENUM -> datum.toString();
            case FIXED -> Datums.plain(((GenericFixed) datum).bytes());
            case ARRAY ->
                ((List<?>) datum)
                        .stream()
                                .map(item -> expected(schema.getElementType(), item))
                                .toList();
            case RECORD ->
                schema.getFields().stream()
                        .map(field -> expected(field.schema(), ((GenericRecord) datum).get(field.pos())))
                        .toList();
            case MAP -> {
                Map<String, Object> entries = new HashMap<>();
                ((Map<?, ?>) datum)
                        .forEach((key, value) -> entries.put(key.toString(), expected(schema.getValueType(), value)));
                yield entries;
            }
            case UNION -> {
                Schema chosen = schema.getTypes().get(GenericData.get().resolveUnion(schema, datum));
                List<Object> members = schema.getTypes().stream()
                        .filter(branch -> !branch.isNullable())
                        .map(branch -> branch == chosen ? expected(branch, datum) : null)
                        .toList();
                yield datum == null ? null : members.size() == 1 ? members.get(0) : members;
            }
            default -> Datums.plain(datum);
        };
    }

    private Schema schema(int depth) {
        if (random.nextInt(3) > 0) {
            return notUnion(depth);
        }
        Map<String, Schema> byName = new TreeMap<>();
        Stream.generate(() -> notUnion(depth - 1))
                .limit(random.nextBoolean() ? 1 : 3)
                .forEach(branch -> byName.put(branch.getFullName(), branch));
        List<Schema> branches = new ArrayList<>(byName.values());
        if (random.nextInt(4) > 0) {
            branches.add(Schema.create(Schema.Type.NULL));
        }
        Collections.shuffle(branches, random);
        return Schema.createUnion(branches);
    }

    private Schema notUnion(int depth) {
        return switch (depth <= 0 ? -1 : random.nextInt(7)) {
            case 0 -> record(depth - 1);
            case 1 -> Schema.createArray(schema(depth - 1));
            case 2 -> Schema.createMap(schema(depth - 1));
            default -> leaf();
        };
    }

    private Schema leaf() {
        int precision = 1 + random.nextInt(38);
        return switch (random.nextInt(12)) {
            case 0 -> Schema.createEnum("E" + names++, null, "test", List.of("A", "BB", "CCC"));
            case 1 -> fixed(1 + random.nextInt(20));
            case 2 ->
                LogicalTypes.decimal(precision, random.nextInt(precision + 1))
                        .addToSchema(
                                random.nextBoolean() ? fixed(precision / 2 + 1) : Schema.create(Schema.Type.BYTES));
            case 3 ->
                LogicalTypes.uuid().addToSchema(random.nextBoolean() ? fixed(16) : Schema.create(Schema.Type.STRING));
            case 4 ->
                any(List.of(LogicalTypes.date(), LogicalTypes.timeMillis()))
                        .addToSchema(Schema.create(Schema.Type.INT));
            case 5 ->
                any(List.of(
                                LogicalTypes.timeMicros(),
                                LogicalTypes.timestampMillis(),
                                LogicalTypes.timestampMicros(),
                                LogicalTypes.localTimestampMillis(),
                                LogicalTypes.localTimestampMicros()))
                        .addToSchema(Schema.create(Schema.Type.LONG));
            default ->
                Schema.create(Schema.Type.valueOf(
                        any(Arrays.asList("BOOLEAN INT LONG FLOAT DOUBLE STRING BYTES".split(" ")))));
        };
    }

    private Object logicalValue(LogicalType logical) {
        if (logical instanceof LogicalTypes.Decimal decimal) {
            BigInteger limit = BigInteger.TEN.pow(decimal.getPrecision());
            BigInteger size = random.nextInt(5) == 0
                    ? limit.subtract(BigInteger.ONE)
                    : new BigInteger(random.nextInt(130), random).mod(limit);
            return new BigDecimal(random.nextBoolean() ? size : size.negate(), decimal.getScale());
        }
        Instant instant = Instant.EPOCH.plus(random.nextLong() >> 10, ChronoUnit.MICROS);
        return switch (logical.getName().split("-", 2)[0]) {
            case "uuid" -> new UUID(random.nextLong(), random.nextLong());
            case "date" -> LocalDate.ofInstant(instant, ZoneOffset.UTC);
            case "time" -> LocalTime.ofInstant(instant, ZoneOffset.UTC);
            case "local" -> instant.atOffset(ZoneOffset.UTC).toLocalDateTime();
            default -> instant;
        };
    }

    private static Conversion<?> conversion(LogicalType logical) {
        return CONVERSIONS.stream()
                .filter(conversion -> conversion.getLogicalTypeName().equals(logical.getName()))
                .findFirst()
                .orElseThrow();
    }

    private Schema fixed(int size) {
        return Schema.createFixed("X" + names++, null, "test", size);
    }

    private String text() {
        int kinds = random.nextBoolean() ? 8 : CHARACTERS.length;
        int[] points = random.ints(random.nextInt(24), 0, kinds)
                .map(i -> CHARACTERS[i])
                .toArray();
        return new String(points, 0, points.length);
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private <T> List<T> some(int bound, Supplier<T> item) {
        return new ArrayList<>(
                Stream.generate(item).limit(random.nextInt(bound)).toList());
    }
}
