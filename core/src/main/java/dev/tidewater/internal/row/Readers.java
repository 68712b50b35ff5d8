package dev.tidewater.internal.row;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.Row;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.internal.expression.Conversion;
import dev.tidewater.internal.expression.Family;
import dev.tidewater.internal.expression.Spellings;
import dev.tidewater.internal.expression.Texts;
import dev.tidewater.value.Schemas;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Makes the readers that turn columns into Java values, and checks the types once, in doing so. For one thread. */
public final class Readers {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private long call;

    /** Reads a value that is not null. */
    @FunctionalInterface
    interface Reader {
        @Nullable
        Object present(Column column, int row);

        default @Nullable Object read(Column column, int row) {
            return column.isNull(row) ? null : present(column, row);
        }
    }

    /** Reads a row of columns that stand side by side. */
    @FunctionalInterface
    public interface RowReader {
        Object read(List<Column> columns, int row);
    }

    /** Ends the life of the views that were handed out so far. */
    public void expireViews() {
        call++;
    }

    long call() {
        return call;
    }

    /** A reader of these fields as a {@link Row} or as a record. */
    public RowReader ofRow(Class<?> wanted, Types.StructType struct) {
        if (!wanted.isRecord()) {
            ColumnRow.Layout layout = new ColumnRow.Layout(struct, this);
            return (columns, row) -> new ColumnRow(layout, columns, row);
        }
        RecordComponent[] components = wanted.getRecordComponents();
        MethodHandle constructor = Records.constructor(wanted);
        int[] indexes = new int[components.length];
        Reader[] readers = new Reader[components.length];
        for (int i = 0; i < components.length; i++) {
            indexes[i] = Records.fieldOf(components[i], struct.fields());
            Types.NestedField field = struct.fields().get(indexes[i]);
            readers[i] = of(components[i].getGenericType(), field.type(), field.name());
        }
        @Nullable Object[] values = new Object[components.length];
        return (columns, row) -> {
            for (int i = 0; i < values.length; i++) {
                values[i] = readers[i].read(columns.get(indexes[i]), row);
                if (values[i] == null && components[i].getType().isPrimitive()) {
                    throw new BadRecordException(
                            "'" + struct.fields().get(indexes[i]).name() + "' is null, and "
                                    + Records.describe(components[i]) + " is a primitive " + components[i].getType());
                }
            }
            return Objects.requireNonNull(Records.call(constructor, values));
        };
    }

    /** {@code Object} asks for the type's own class. */
    Reader of(java.lang.reflect.Type wanted, Type type, String name) {
        Class<?> raw = JavaTypes.boxed(JavaTypes.raw(wanted));
        boolean any = raw == Object.class;
        if (type.isStructType() && (any || raw == Row.class || raw.isRecord())) {
            RowReader fields = ofRow(raw, type.asStructType());
            return (column, row) -> fields.read(((StructColumn) column).fields(), row);
        }
        if (type.isListType() && (any || raw == List.class)) {
            return list(of(JavaTypes.argument(wanted, 0), type.asListType().elementType(), name));
        }
        if (type.isMapType() && (any || raw == Map.class)) {
            return map(
                    of(JavaTypes.argument(wanted, 0), type.asMapType().keyType(), name),
                    of(JavaTypes.argument(wanted, 1), type.asMapType().valueType(), name));
        }
        Type held = any && type.isPrimitiveType() ? type : JavaTypes.primitiveOf(raw);
        if (held == null || !gives(type, held, raw)) {
            throw new PipelineException("'" + name + "' is of type " + Schemas.describe(type)
                    + ", which cannot be read as " + wanted.getTypeName());
        }
        return primitive(raw, type, held, name);
    }

    private static boolean gives(Type type, Type held, Class<?> wanted) {
        Family family = Family.of(type);
        if (wanted == BigDecimal.class) {
            return family == Family.EXACT;
        }
        return switch (family) {
            case EXACT, FLOATING -> Family.of(held).isNumber();
            case INSTANT -> held.equals(type) || held.equals(inMicros(type));
            default -> family == Family.of(held);
        };
    }

    static Type inMicros(Type type) {
        if (type instanceof Types.TimestampNanoType nanos) {
            return nanos.shouldAdjustToUTC() ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone();
        }
        return type;
    }

    private static Reader primitive(Class<?> wanted, Type type, Type held, String name) {
        if (wanted.isEnum()) {
            return constants(wanted, name);
        }
        if (wanted == BigDecimal.class && !(type instanceof Types.DecimalType)) {
            return (column, row) -> BigDecimal.valueOf(((Number) value(column, row)).longValue());
        }
        if (wanted != BigDecimal.class && Family.of(type).isNumber() && !type.equals(held)) {
            return converting(type, held, name);
        }
        if (wanted != OffsetDateTime.class && inMicros(type).equals(Types.TimestampType.withZone())) {
            long perSecond = type instanceof Types.TimestampNanoType ? NANOS_PER_SECOND : MICROS_PER_SECOND;
            long nanosEach = NANOS_PER_SECOND / perSecond;
            return (column, row) -> {
                long ticks = ((LongColumn) column).get(row);
                return Instant.ofEpochSecond(ticks / perSecond, ticks % perSecond * nanosEach);
            };
        }
        return switch (Family.of(type)) {
            case STRING -> Texts::get;
            case BINARY ->
                wanted == ByteBuffer.class ? (column, row) -> ByteBuffer.wrap(bytes(column, row)) : Readers::bytes;
            default -> JavaValues::get;
        };
    }

    private static Reader converting(Type type, Type held, String name) {
        Conversion conversion = Conversion.between(type, held);
        Column converted = Column.of(held);
        return (column, row) -> {
            converted.clear();
            try {
                conversion.append(column, row, converted);
            } catch (BadRecordException e) {
                throw new BadRecordException("in '" + name + "', " + e.reason());
            }
            return value(converted, 0);
        };
    }

    private static Reader constants(Class<?> enumType, String name) {
        Map<String, Object> byName = new LinkedHashMap<>();
        for (Object constant : enumType.getEnumConstants()) {
            byName.put(((Enum<?>) constant).name(), constant);
        }
        return (column, row) -> {
            Object constant = byName.get(Texts.get(column, row));
            if (constant == null) {
                throw new BadRecordException("'" + name + "' is " + Spellings.quote(column, row) + ", which is none of "
                        + enumType.getSimpleName() + "'s " + byName.keySet());
            }
            return constant;
        };
    }

    private static Reader list(Reader element) {
        return (column, row) -> {
            ListColumn list = (ListColumn) column;
            List<@Nullable Object> elements = new ArrayList<>(list.end(row) - list.start(row));
            for (int i = list.start(row); i < list.end(row); i++) {
                elements.add(element.read(list.elements(), i));
            }
            return elements;
        };
    }

    private static Reader map(Reader key, Reader value) {
        return (column, row) -> {
            MapColumn map = (MapColumn) column;
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            for (int i = map.start(row); i < map.end(row); i++) {
                entries.put(key.read(map.keys(), i), value.read(map.values(), i));
            }
            return entries;
        };
    }

    private static Object value(Column column, int row) {
        return Objects.requireNonNull(JavaValues.get(column, row));
    }

    private static byte[] bytes(Column column, int row) {
        BytesColumn values = (BytesColumn) column;
        return Arrays.copyOfRange(values.bytes(), values.start(row), values.end(row));
    }
}
