package dev.tidewater.internal.row;

import dev.tidewater.PipelineException;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Which column type a Java type stands for. */
public final class JavaTypes {
    private static final Map<Class<?>, Type> PRIMITIVES = Map.ofEntries(
            Map.entry(Boolean.class, Types.BooleanType.get()),
            Map.entry(Integer.class, Types.IntegerType.get()),
            Map.entry(Long.class, Types.LongType.get()),
            Map.entry(Float.class, Types.FloatType.get()),
            Map.entry(Double.class, Types.DoubleType.get()),
            Map.entry(BigDecimal.class, Types.DecimalType.of(38, 18)),
            Map.entry(String.class, Types.StringType.get()),
            Map.entry(UUID.class, Types.UUIDType.get()),
            Map.entry(byte[].class, Types.BinaryType.get()),
            Map.entry(ByteBuffer.class, Types.BinaryType.get()),
            Map.entry(LocalDate.class, Types.DateType.get()),
            Map.entry(LocalTime.class, Types.TimeType.get()),
            Map.entry(LocalDateTime.class, Types.TimestampType.withoutZone()),
            Map.entry(Instant.class, Types.TimestampType.withZone()),
            Map.entry(OffsetDateTime.class, Types.TimestampType.withZone()));

    private final Set<Class<?>> enclosing = new HashSet<>();
    private final AtomicInteger ids = new AtomicInteger();

    private JavaTypes() {}

    /** A column for each of a record's components. Those of Java's primitive types are required. */
    public static Schema schemaOf(Class<? extends Record> record) {
        Type struct = new JavaTypes().typeOf(record, record.getSimpleName());
        if (struct.asStructType().fields().isEmpty()) {
            throw new PipelineException(record.getSimpleName() + " has no components");
        }
        return TypeUtil.assignIncreasingFreshIds(
                new Schema(struct.asStructType().fields()));
    }

    /** The type for a class that has no parts, or null for any other. */
    static @Nullable Type primitiveOf(Class<?> type) {
        return Enum.class.isAssignableFrom(type) ? Types.StringType.get() : PRIMITIVES.get(boxed(type));
    }

    static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    /** The class of a type, which is {@code Object} for a type variable. */
    static Class<?> raw(java.lang.reflect.Type type) {
        if (type instanceof ParameterizedType generic) {
            return raw(generic.getRawType());
        }
        if (type instanceof WildcardType wildcard) {
            return raw(wildcard.getUpperBounds()[0]);
        }
        return type instanceof Class<?> plain ? plain : Object.class;
    }

    static java.lang.reflect.Type argument(java.lang.reflect.Type type, int index) {
        return type instanceof ParameterizedType generic ? generic.getActualTypeArguments()[index] : Object.class;
    }

    private Type typeOf(java.lang.reflect.Type type, String path) {
        Class<?> raw = raw(type);
        Type primitive = primitiveOf(raw);
        if (primitive != null) {
            return primitive;
        }
        if (raw == List.class) {
            return Types.ListType.ofOptional(ids.incrementAndGet(), typeOf(argument(type, 0), path));
        }
        if (raw == Map.class) {
            return Types.MapType.ofOptional(
                    ids.incrementAndGet(),
                    ids.incrementAndGet(),
                    typeOf(argument(type, 0), path),
                    typeOf(argument(type, 1), path));
        }
        if (!raw.isRecord()) {
            throw new PipelineException(
                    path + " holds a " + type.getTypeName() + ", for which there is no column type");
        }
        if (!enclosing.add(raw)) {
            throw new PipelineException(
                    path + " holds a " + raw.getSimpleName() + " within itself, which a schema cannot");
        }
        List<Types.NestedField> fields = new ArrayList<>();
        for (RecordComponent component : raw.getRecordComponents()) {
            Type held = typeOf(component.getGenericType(), path + "." + component.getName());
            Types.NestedField field = Types.NestedField.optional(ids.incrementAndGet(), component.getName(), held);
            fields.add(component.getType().isPrimitive() ? field.asRequired() : field);
        }
        enclosing.remove(raw);
        return Types.StructType.of(fields);
    }
}
