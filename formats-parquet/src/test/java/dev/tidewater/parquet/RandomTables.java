package dev.tidewater.parquet;

import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;

/**
 * Random nested schemas and rows, the same for the same seed. Each field gets its own share of nulls and of repeated
 * values, and some change their habits part of the way through. Nanosecond timestamps need a v3 table.
 */
public final class RandomTables {
    private static final List<String> NAME_ENDINGS = List.of("", "", "", "", " x", "-é", ".y");
    private static final int[] CODE_POINTS = {
        'a', 'b', 'z', ' ', '\'', 0, 0x7F, 0xE9, 0x7FF, 0x4E2D, 0xD7FF, 0xE000, 0xFFFF, 0x1F600, 0x10FFFF
    };
    private static final double[] ODD_DOUBLES = {
        0.0,
        -0.0,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.MAX_VALUE,
        Double.MIN_VALUE,
        -Float.MAX_VALUE
    };

    private final Random random;
    private final Map<Integer, Habits> habits = new HashMap<>();
    private int lastId;

    /** Creates a generator. */
    public RandomTables(long seed) {
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    /** A schema whose first column is {@code id}, a required long, with lists, maps and structs up to this deep. */
    public Schema schema(int maxDepth) {
        List<NestedField> fields = new ArrayList<>(List.of(NestedField.required(++lastId, "id", Types.LongType.get())));
        fields.addAll(fields(1 + random.nextInt(7), maxDepth));
        return new Schema(fields);
    }

    /** Rows for any schema. A first column named {@code id} holds the row's position. */
    public List<Record> rows(Schema schema, int count) {
        List<Record> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            if (i == count / 2) {
                habits.values().removeIf(ignored -> random.nextBoolean());
            }
            Record row = struct(schema.asStruct());
            if (schema.columns().get(0).name().equals("id")) {
                row.set(0, (long) i);
            }
            rows.add(row);
        }
        return rows;
    }

    /** The rows as columns. */
    public static List<Column> columns(Schema schema, List<Record> rows) {
        List<Column> columns = Columns.of(schema.asStruct());
        for (Record row : rows) {
            for (int i = 0; i < columns.size(); i++) {
                JavaValues.append(columns.get(i), row.get(i));
            }
        }
        return columns;
    }

    /** A form of a value that can be compared with {@code equals}: nested values become lists, and bytes become hex. */
    public static Object comparable(Object value) {
        List<Object> parts = new ArrayList<>();
        if (value instanceof StructLike struct) {
            for (int i = 0; i < struct.size(); i++) {
                parts.add(comparable(struct.get(i, Object.class)));
            }
        } else if (value instanceof List<?> list) {
            list.forEach(element -> parts.add(comparable(element)));
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, entry) -> parts.add(Arrays.asList(comparable(key), comparable(entry))));
        } else if (value instanceof ByteBuffer buffer) {
            return comparable(ByteBuffers.toByteArray(buffer));
        } else {
            return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
        }
        return parts;
    }

    private List<NestedField> fields(int count, int depth) {
        List<NestedField> fields = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int id = ++lastId;
            String name = "f" + id + NAME_ENDINGS.get(random.nextInt(NAME_ENDINGS.size()));
            Type type = type(depth);
            fields.add(
                    random.nextInt(3) == 0
                            ? NestedField.required(id, name, type)
                            : NestedField.optional(id, name, type));
        }
        return fields;
    }

    private Type type(int depth) {
        boolean optional = random.nextBoolean();
        return switch (depth == 0 ? -1 : random.nextInt(7)) {
            case 0 -> Types.StructType.of(fields(1 + random.nextInt(3), depth - 1));
            case 1 ->
                optional
                        ? Types.ListType.ofOptional(++lastId, type(depth - 1))
                        : Types.ListType.ofRequired(++lastId, type(depth - 1));
            case 2 -> {
                Type key = random.nextBoolean() ? Types.StringType.get() : Types.IntegerType.get();
                yield optional
                        ? Types.MapType.ofOptional(++lastId, ++lastId, key, type(depth - 1))
                        : Types.MapType.ofRequired(++lastId, ++lastId, key, type(depth - 1));
            }
            default -> primitive();
        };
    }

    private Type primitive() {
        return switch (random.nextInt(18)) {
            case 0 -> Types.BooleanType.get();
            case 1 -> Types.IntegerType.get();
            case 2 -> Types.LongType.get();
            case 3 -> Types.FloatType.get();
            case 4 -> Types.DoubleType.get();
            case 5 -> Types.DateType.get();
            case 6 -> Types.TimeType.get();
            case 7 -> random.nextBoolean() ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone();
            case 8 -> random.nextBoolean() ? Types.TimestampNanoType.withZone() : Types.TimestampNanoType.withoutZone();
            case 9 -> Types.UUIDType.get();
            case 10 -> Types.FixedType.ofLength(1 + random.nextInt(20));
            case 11, 12 -> Types.BinaryType.get();
            case 13, 14 -> {
                int precision = 1 + random.nextInt(38);
                yield Types.DecimalType.of(precision, random.nextInt(precision + 1));
            }
            default -> Types.StringType.get();
        };
    }

    private Record struct(Types.StructType type) {
        Record record = GenericRecord.create(type);
        for (int i = 0; i < type.fields().size(); i++) {
            record.set(i, value(type.fields().get(i)));
        }
        return record;
    }

    private Object value(NestedField field) {
        Habits habit = habits.computeIfAbsent(field.fieldId(), id -> new Habits(random));
        if (field.isOptional() && random.nextDouble() < habit.nullShare) {
            return null;
        }
        Type type = field.type();
        if (type.isStructType()) {
            return struct(type.asStructType());
        }
        if (type.isNestedType()) {
            return collection(type.asNestedType());
        }
        if (habit.seen.isEmpty() || random.nextDouble() < habit.freshShare) {
            habit.seen.add(fresh(type, habit.extreme && random.nextInt(4) == 0));
            return habit.seen.get(habit.seen.size() - 1);
        }
        return habit.seen.get(habit.inRuns ? habit.seen.size() - 1 : random.nextInt(habit.seen.size()));
    }

    private Object collection(Type.NestedType type) {
        List<Object> list = new ArrayList<>();
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = random.nextInt(random.nextInt(30) == 0 ? 20 : 4); i > 0; i--) {
            Object first = value(type.fields().get(0));
            list.add(first);
            if (type.isMapType()) {
                map.put(first, value(type.fields().get(1)));
            }
        }
        return type.isMapType() ? map : list;
    }

    private Object fresh(Type type, boolean extreme) {
        return switch (type.typeId()) {
            case BOOLEAN -> random.nextBoolean();
            case INTEGER -> (int) whole(Integer.MIN_VALUE, Integer.MAX_VALUE, extreme);
            case LONG -> whole(Long.MIN_VALUE, Long.MAX_VALUE, extreme);
            case FLOAT -> (float) fraction(extreme);
            case DOUBLE -> fraction(extreme);
            case DATE -> LocalDate.ofEpochDay(whole(-700_000, 2_900_000, extreme));
            case TIME -> LocalTime.ofNanoOfDay(Math.abs(whole(0, 86_399_999_999L, extreme)) * 1000);
            case TIMESTAMP, TIMESTAMP_NANO -> timestamp(type, extreme);
            case UUID -> new UUID(random.nextLong() >>> (extreme ? 0 : 62), random.nextLong() >>> (extreme ? 0 : 1));
            case FIXED -> bytes(((Types.FixedType) type).length(), extreme);
            case BINARY -> ByteBuffer.wrap(bytes(length(extreme), extreme));
            case DECIMAL -> decimal((Types.DecimalType) type, extreme);
            default -> string(extreme);
        };
    }

    private long whole(long min, long max, boolean extreme) {
        if (extreme) {
            return random.nextBoolean() ? min : max;
        }
        return (random.nextLong() >> random.nextInt(Long.SIZE)) % (max / 8);
    }

    private double fraction(boolean extreme) {
        if (!extreme) {
            return random.nextGaussian() * 100;
        }
        return random.nextInt(8) == 0 ? Double.NaN : ODD_DOUBLES[random.nextInt(ODD_DOUBLES.length)];
    }

    private Object timestamp(Type type, boolean extreme) {
        OffsetDateTime utc = type.typeId() == Type.TypeID.TIMESTAMP
                ? DateTimeUtil.timestamptzFromMicros(whole(-60_000_000_000_000_000L, 250_000_000_000_000_000L, extreme))
                : DateTimeUtil.timestamptzFromNanos(
                        whole(-9_000_000_000_000_000_001L, 9_000_000_000_000_000_001L, extreme));
        return type.toString().contains("tz") ? utc : utc.toLocalDateTime();
    }

    private BigDecimal decimal(Types.DecimalType type, boolean extreme) {
        BigInteger limit = BigInteger.TEN.pow(type.precision());
        BigInteger unscaled =
                extreme ? limit.subtract(BigInteger.ONE) : new BigInteger(random.nextInt(128), random).mod(limit);
        return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), type.scale());
    }

    private int length(boolean extreme) {
        return random.nextInt(extreme ? List.of(1, 80, 80, 1500).get(random.nextInt(4)) : 24);
    }

    private byte[] bytes(int length, boolean extreme) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        if (extreme) {
            Arrays.fill(bytes, 0, random.nextInt(length + 1), (byte) (random.nextBoolean() ? -1 : 0));
        }
        return bytes;
    }

    private String string(boolean extreme) {
        StringBuilder text = new StringBuilder(random.nextInt(3) == 0 ? "a common prefix " : "");
        boolean repeat = extreme && random.nextBoolean();
        int codePoint = CODE_POINTS[random.nextInt(CODE_POINTS.length)];
        for (int i = length(extreme); i > 0; i--) {
            text.appendCodePoint(codePoint);
            codePoint = repeat ? codePoint : CODE_POINTS[random.nextInt(CODE_POINTS.length)];
        }
        return text.toString();
    }

    private static final class Habits {
        final double nullShare;
        final double freshShare;
        final boolean inRuns;
        final boolean extreme;
        final List<Object> seen = new ArrayList<>();

        Habits(Random random) {
            nullShare = List.of(0.0, 0.0, 0.0, 0.02, 0.3, 0.3, 0.95, 1.0).get(random.nextInt(8));
            freshShare = List.of(0.0, 0.02, 0.1, 0.4, 1.0).get(random.nextInt(5));
            inRuns = random.nextInt(3) == 0;
            extreme = random.nextBoolean();
        }
    }
}
