package dev.tidewater.protobuf.internal;

import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Decides the columns of a message. */
final class ColumnTypes {
    /** The one field of a message that has none, since Parquet has no empty struct. It leaves room for later ones. */
    private static final String PRESENT = "_present";

    private static final int MAX_DECIMAL_DIGITS = 38;
    private static final int MAX_FIELDS = 10_000;
    private static final Type UNSIGNED_LONG = Types.DecimalType.of(20, 0);
    private static final Type SECONDS = Types.DecimalType.of(21, 9);

    private final Message root;
    private final boolean nanoseconds;
    private final Set<Message> enclosing = new HashSet<>();
    private final Map<Integer, String> identities;
    private int ids;

    private ColumnTypes(Message root, boolean nanoseconds, Map<Integer, String> identities) {
        this.identities = identities;
        this.root = root;
        this.nanoseconds = nanoseconds;
    }

    /**
     * Returns a column for each of a message's fields.
     *
     * @throws IllegalArgumentException if they would be too many, or nested too deeply
     */
    static Types.StructType of(Message message, boolean nanoseconds) {
        return of(message, nanoseconds, new HashMap<>());
    }

    /** Also notes, by each column's id, the message type and the field number that it stands for. */
    static Types.StructType of(Message message, boolean nanoseconds, Map<Integer, String> identities) {
        return new ColumnTypes(message, nanoseconds, identities).struct(message, 0);
    }

    private Types.StructType struct(Message message, int depth) {
        enclosing.add(message);
        List<Types.NestedField> fields = new ArrayList<>();
        for (Field field : message.fields) {
            int id = nextId();
            identities.put(id, message.name + " " + field.number);
            fields.add(Types.NestedField.optional(id, field.name, column(field, depth + 1)));
        }
        if (fields.isEmpty()) {
            fields.add(Types.NestedField.optional(nextId(), PRESENT, Types.BooleanType.get()));
        }
        enclosing.remove(message);
        return Types.StructType.of(fields);
    }

    private Type column(Field field, int depth) {
        if (depth >= Schemas.MAX_DEPTH) {
            throw new IllegalArgumentException(root + " is nested " + Schemas.MAX_DEPTH + " deep, or more");
        }
        if (field.isMap()) {
            List<Field> entry = field.message().fields;
            return Types.MapType.ofOptional(
                    nextId(), nextId(), value(entry.get(0), depth + 1), value(entry.get(1), depth + 1));
        }
        return field.label.repeats()
                ? Types.ListType.ofOptional(nextId(), value(field, depth + 1))
                : value(field, depth);
    }

    private Type value(Field field, int depth) {
        return switch (field.kind) {
            case BOOL -> Types.BooleanType.get();
            case INT32, SINT32, SFIXED32 -> Types.IntegerType.get();
            case INT64, SINT64, SFIXED64, UINT32, FIXED32 -> Types.LongType.get();
            case UINT64, FIXED64 -> UNSIGNED_LONG;
            case FLOAT -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            case STRING, ENUM -> Types.StringType.get();
            case BYTES -> Types.BinaryType.get();
            case MESSAGE, GROUP -> message(field, depth);
        };
    }

    private Type message(Field field, int depth) {
        Message message = field.message();
        return switch (Shape.of(message)) {
            case STRUCT -> enclosing.contains(message) ? Types.BinaryType.get() : struct(message, depth);
            case WRAPPER -> column(message.fields.get(0), depth);
            case TIMESTAMP -> nanoseconds ? Types.TimestampNanoType.withZone() : Types.TimestampType.withZone();
            case DURATION -> SECONDS;
            case DATE -> Types.DateType.get();
            case TIME -> Types.TimeType.get();
            case DECIMAL -> decimal(field);
            case JSON -> Types.StringType.get();
        };
    }

    /** Without a declared scale that Iceberg can hold, each value may have its own, which only text keeps. */
    private static Type decimal(Field field) {
        int scale = param(field, "scale", -1);
        int precision = param(field, "precision", MAX_DECIMAL_DIGITS);
        return scale >= 0 && precision >= Math.max(scale, 1) && precision <= MAX_DECIMAL_DIGITS
                ? Types.DecimalType.of(precision, scale)
                : Types.StringType.get();
    }

    private static int param(Field field, String name, int otherwise) {
        String text = field.params.getOrDefault(name, "");
        return text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : otherwise;
    }

    private int nextId() {
        if (++ids > MAX_FIELDS) {
            throw new IllegalArgumentException(root + " has over " + MAX_FIELDS + " fields, counting the nested ones");
        }
        return ids;
    }
}
