package dev.tidewater.avro.internal;

import dev.tidewater.avro.internal.Node.Kind;
import dev.tidewater.registry.spi.ConnectType;
import dev.tidewater.value.Schemas;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Decides what each part of a schema becomes. */
final class Planner {
    private static final int MAX_NODES = 30_000;
    private static final int MAX_PRECISION = 38;

    /** The record fields, by the ids that they have in the types. */
    final Map<Integer, Member> members = new HashMap<>();

    private final List<Schema> enclosing = new ArrayList<>();
    private int nodes;
    private int lastId;

    Node plan(Schema schema, int depth) {
        // A named type is written once and may be used often, so a short text can stand for a huge tree.
        if (++nodes > MAX_NODES || depth > Schemas.MAX_DEPTH) {
            throw new IllegalArgumentException(
                    "it has over " + MAX_NODES + " parts, or is nested over " + Schemas.MAX_DEPTH + " deep");
        }
        Node special = connect(schema);
        if (special == null) {
            special = logical(schema);
        }
        return special != null ? special : plain(schema, depth);
    }

    private Node plain(Schema schema, int depth) {
        return switch (schema.getType()) {
            // A struct without fields is no column, until a later version gives the field a type.
            case NULL -> Node.leaf(Kind.NULL, schema, Types.StructType.of());
            case BOOLEAN -> Node.leaf(Kind.BOOLEAN, schema, Types.BooleanType.get());
            case INT -> Node.leaf(Kind.INT, schema, Types.IntegerType.get());
            case LONG -> Node.leaf(Kind.LONG, schema, Types.LongType.get());
            case FLOAT -> Node.leaf(Kind.FLOAT, schema, Types.FloatType.get());
            case DOUBLE -> Node.leaf(Kind.DOUBLE, schema, Types.DoubleType.get());
            case STRING -> Node.leaf(Kind.STRING, schema, Types.StringType.get());
            case ENUM -> Node.leaf(Kind.ENUM, schema, Types.StringType.get());
            case BYTES -> Node.leaf(Kind.BYTES, schema, Types.BinaryType.get());
            case FIXED ->
                Node.leaf(
                        Kind.BYTES,
                        schema,
                        schema.getFixedSize() == 0
                                ? Types.BinaryType.get()
                                : Types.FixedType.ofLength(schema.getFixedSize()));
            case RECORD -> record(schema, depth);
            case UNION -> union(schema, depth);
            case ARRAY -> {
                Node item = plan(schema.getElementType(), depth + 1);
                Type type = item.isNullable()
                        ? Types.ListType.ofOptional(++lastId, item.type())
                        : Types.ListType.ofRequired(++lastId, item.type());
                yield new Node(Kind.ARRAY, schema, type, 1, List.of(item));
            }
            case MAP -> {
                Node value = plan(schema.getValueType(), depth + 1);
                int keyId = ++lastId;
                Type type = value.isNullable()
                        ? Types.MapType.ofOptional(keyId, ++lastId, Types.StringType.get(), value.type())
                        : Types.MapType.ofRequired(keyId, ++lastId, Types.StringType.get(), value.type());
                yield new Node(Kind.MAP, schema, type, 1, List.of(value));
            }
        };
    }

    private Node record(Schema schema, int depth) {
        if (enclosing.stream().anyMatch(outer -> outer.getFullName().equals(schema.getFullName()))) {
            return Node.leaf(Kind.RECURSION, schema, Types.BinaryType.get());
        }
        enclosing.add(schema);
        List<Node> children = new ArrayList<>();
        List<Types.NestedField> fields = new ArrayList<>();
        for (Schema.Field field : schema.getFields()) {
            Node child = plan(field.schema(), depth + 1);
            children.add(child);
            fields.add(field(field.name(), child.type(), child.isNullable()));
            members.put(lastId, new Member(field, child));
        }
        enclosing.remove(enclosing.size() - 1);
        return new Node(Kind.RECORD, schema, Types.StructType.of(fields), 1, children);
    }

    private Node union(Schema schema, int depth) {
        List<Schema> types = schema.getTypes();
        boolean several = types.stream()
                        .filter(type -> type.getType() != Schema.Type.NULL)
                        .count()
                > 1;
        List<Node> branches = new ArrayList<>();
        List<Types.NestedField> fields = new ArrayList<>();
        for (Schema type : types) {
            Node branch = plan(type, several ? depth + 1 : depth);
            branches.add(branch);
            if (branch.kind() != Kind.NULL) {
                long namesakes = types.stream()
                        .filter(other -> other.getName().equals(type.getName()))
                        .count();
                String name =
                        namesakes == 1 ? type.getName() : type.getFullName().replace('.', '_');
                fields.add(field(name, branch.type(), true));
            }
        }
        return fields.size() == 1
                ? new Node(Kind.OPTION, schema, fields.get(0).type(), 1, branches)
                : new Node(Kind.CHOICE, schema, Types.StructType.of(fields), 1, branches);
    }

    private Types.NestedField field(String name, Type type, boolean optional) {
        return optional
                ? Types.NestedField.optional(++lastId, name, type)
                : Types.NestedField.required(++lastId, name, type);
    }

    /** The library has already dropped a logical type that is unknown or invalid, as the specification asks. */
    private @Nullable Node logical(Schema schema) {
        LogicalType logical = schema.getLogicalType();
        if (logical instanceof LogicalTypes.Decimal decimal) {
            return decimal.getPrecision() > MAX_PRECISION
                    ? Node.leaf(Kind.DECIMAL_TEXT, schema, Types.StringType.get())
                    : Node.leaf(Kind.DECIMAL, schema, Types.DecimalType.of(decimal.getPrecision(), decimal.getScale()));
        }
        return switch (logical == null ? "" : logical.getName()) {
            case "big-decimal" -> Node.leaf(Kind.DECIMAL_TEXT, schema, Types.StringType.get());
            case "uuid" ->
                Node.leaf(
                        schema.getType() == Schema.Type.FIXED ? Kind.BYTES : Kind.SPELLED,
                        schema,
                        Types.UUIDType.get());
            case "date" -> counted(schema, Types.DateType.get(), ChronoUnit.DAYS);
            case "time-millis" -> counted(schema, Types.TimeType.get(), ChronoUnit.MILLIS);
            case "time-micros" -> counted(schema, Types.TimeType.get(), ChronoUnit.MICROS);
            case "timestamp-millis" -> counted(schema, Types.TimestampType.withZone(), ChronoUnit.MILLIS);
            case "timestamp-micros" -> counted(schema, Types.TimestampType.withZone(), ChronoUnit.MICROS);
            case "timestamp-nanos" -> counted(schema, Types.TimestampNanoType.withZone(), ChronoUnit.NANOS);
            case "local-timestamp-millis" -> counted(schema, Types.TimestampType.withoutZone(), ChronoUnit.MILLIS);
            case "local-timestamp-micros" -> counted(schema, Types.TimestampType.withoutZone(), ChronoUnit.MICROS);
            case "local-timestamp-nanos" -> counted(schema, Types.TimestampNanoType.withoutZone(), ChronoUnit.NANOS);
            case "duration" ->
                Node.leaf(
                        Kind.DURATION,
                        schema,
                        Types.StructType.of(
                                field("months", Types.LongType.get(), false),
                                field("days", Types.LongType.get(), false),
                                field("millis", Types.LongType.get(), false)));
            default -> null;
        };
    }

    private static @Nullable Node connect(Schema schema) {
        if (!(schema.getObjectProp("connect.name") instanceof String name)) {
            return null;
        }
        if (name.equals(ConnectType.VARIABLE_SCALE_DECIMAL) && DecimalTexts.isScaleAndValue(schema)) {
            return Node.leaf(Kind.DECIMAL_TEXT, schema, Types.StringType.get());
        }
        Map<String, String> parameters = new HashMap<>();
        if (schema.getObjectProp("connect.parameters") instanceof Map<?, ?> given) {
            given.forEach((key, value) -> parameters.put(key.toString(), String.valueOf(value)));
        }
        if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
            parameters.putIfAbsent("scale", Integer.toString(decimal.getScale()));
        }
        ConnectType meaning = ConnectType.of(name, parameters).orElse(null);
        if (meaning == null) {
            return null;
        }
        Schema.Type base = schema.getType();
        if (meaning.unit() != null) {
            boolean isCount =
                    base == Schema.Type.INT || (base == Schema.Type.LONG && meaning.unit() != ChronoUnit.DAYS);
            return isCount ? counted(schema, meaning.type(), meaning.unit()) : null;
        }
        if (meaning.type().typeId() == Type.TypeID.DECIMAL) {
            boolean isBytes = base == Schema.Type.BYTES || base == Schema.Type.FIXED;
            return isBytes ? Node.leaf(Kind.DECIMAL, schema, meaning.type()) : null;
        }
        return base == Schema.Type.STRING ? Node.leaf(Kind.SPELLED, schema, meaning.type()) : null;
    }

    private static Node counted(Schema schema, Type type, ChronoUnit unit) {
        if (unit == ChronoUnit.DAYS) {
            return Node.leaf(Kind.INT, schema, type);
        }
        long encoded = unit.getDuration().toNanos();
        long held = type.typeId() == Type.TypeID.TIMESTAMP_NANO ? 1 : 1000;
        return new Node(Kind.TIME, schema, type, encoded >= held ? encoded / held : -held / encoded, List.of());
    }

    record Member(Schema.Field field, Node node) {}
}
