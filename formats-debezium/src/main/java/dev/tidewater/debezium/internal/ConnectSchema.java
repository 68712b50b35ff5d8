package dev.tidewater.debezium.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.JavaValues;
import dev.tidewater.registry.spi.ConnectType;
import dev.tidewater.spi.Decoder;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A schema that {@code JsonConverter} has embedded in a message, or a part of one.
 *
 * @param field its name in the struct around it
 * @param plain the type as which JSON has it
 * @param meaning what its name says that it is
 * @param scale that of a decimal which is written as its unscaled value
 * @param children a struct's fields, a list's element, or a map's key and value
 */
record ConnectSchema(
        String field,
        Type plain,
        @Nullable ConnectType meaning,
        boolean isDecimal,
        int scale,
        List<ConnectSchema> children) {
    private static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";
    private static final String PARTS = "type string, name string, field string, parameters map<string,string>,"
            + " fields list<string>, items string, keys string, values string";
    private static final Map<String, ConnectType> ISO = Map.of(
            "io.debezium.time.IsoDate", new ConnectType(Types.DateType.get(), null),
            "io.debezium.time.IsoTime", new ConnectType(Types.TimeType.get(), null),
            "io.debezium.time.IsoTimestamp", new ConnectType(Types.TimestampType.withoutZone(), null));
    private static final int MAX_DEPTH = Schemas.MAX_DEPTH / 2;
    // An event has its columns twice, before and after.
    private static final int MAX_PARTS = 30_000;

    static ConnectSchema parse(String json) {
        try {
            ConnectSchema schema = parse(json, JsonEncoding.reading(Schemas.parse(PARTS)), 0, new int[1]);
            // Iceberg finds fields by their paths, and refuses a schema in which two have the same.
            new Schema(Layout.numbered(List.of(Types.NestedField.optional(0, "root", schema.type()))))
                    .findField("root");
            return schema;
        } catch (BadRecordException e) {
            throw new BadRecordException("in the embedded schema, " + e.reason());
        } catch (IllegalArgumentException | ValidationException e) {
            throw new BadRecordException("the embedded schema is not valid: " + e.getMessage(), e);
        }
    }

    /** The type that holds its values exactly. A decimal that no decimal type holds is its digits, as text. */
    Type type() {
        if (meaning != null) {
            return meaning.type();
        }
        return isDecimal
                ? Types.StringType.get()
                : nested(
                        plain,
                        children,
                        children.stream().map(ConnectSchema::type).toList());
    }

    /** Whether it is a value without a zone that is written as if it were in UTC, such as {@code 2017-09-15Z}. */
    boolean isIsoText() {
        return meaning != null && ISO.containsValue(meaning);
    }

    ConnectSchema named(String name) {
        return new ConnectSchema(name, plain, meaning, isDecimal, scale, children);
    }

    /** The field of a struct, if it is a struct too. */
    @Nullable
    ConnectSchema struct(String name) {
        return children.stream()
                .filter(child -> child.field.equals(name) && child.type().isStructType())
                .findFirst()
                .orElse(null);
    }

    /** A type of the same kind as another, with these types within it. */
    static Type nested(Type kind, List<ConnectSchema> children, List<Type> types) {
        return switch (kind.typeId()) {
            case LIST -> Types.ListType.ofOptional(0, types.get(0));
            case MAP -> Types.MapType.ofOptional(0, 1, types.get(0), types.get(1));
            case STRUCT -> {
                List<Types.NestedField> fields = new ArrayList<>();
                for (int i = 0; i < types.size(); i++) {
                    fields.add(Types.NestedField.optional(i, children.get(i).field, types.get(i)));
                }
                yield Types.StructType.of(fields);
            }
            default -> kind;
        };
    }

    private static ConnectSchema parse(@Nullable Object json, Decoder parts, int depth, int[] count) {
        if (++count[0] > MAX_PARTS) {
            throw new BadRecordException("there are over " + MAX_PARTS + " parts");
        }
        if (json == null || depth > MAX_DEPTH) {
            throw new BadRecordException(json == null ? "a part is missing" : "types nest over " + MAX_DEPTH + " deep");
        }
        byte[] bytes = json.toString().getBytes(UTF_8);
        parts.clear();
        parts.decode(bytes, 0, bytes.length);
        List<@Nullable Object> part = new ArrayList<>();
        parts.columns().forEach(column -> part.add(JavaValues.get(column, 0)));
        String type = String.valueOf(part.get(0));
        String name = Objects.toString(part.get(1), "");
        Map<String, String> parameters = new HashMap<>();
        if (part.get(3) instanceof Map<?, ?> given) {
            given.forEach((key, value) -> parameters.put(key.toString(), String.valueOf(value)));
        }
        List<?> within = switch (type) {
            case "struct" -> part.get(4) instanceof List<?> fields ? fields : List.of();
            case "array" -> part.subList(5, 6);
            case "map" -> part.subList(6, 8);
            default -> List.of();
        };
        List<ConnectSchema> children = new ArrayList<>();
        within.forEach(child -> children.add(parse(child, parts, depth + 1, count)));
        if (type.equals("struct") && children.stream().anyMatch(child -> child.field.isEmpty())) {
            throw new BadRecordException("a field has no name");
        }
        Type plain = plainType(type, children);
        return new ConnectSchema(
                Objects.toString(part.get(2), ""),
                plain,
                plain.isPrimitiveType() ? ConnectType.of(name, parameters).orElse(ISO.get(name)) : null,
                name.equals(DECIMAL) || name.equals(ConnectType.VARIABLE_SCALE_DECIMAL),
                name.equals(DECIMAL) ? Integer.parseInt(parameters.getOrDefault("scale", "0")) : 0,
                plain.isPrimitiveType() ? List.of() : children);
    }

    private static Type plainType(String type, List<ConnectSchema> children) {
        List<Type> types = children.stream().map(ConnectSchema::plain).toList();
        Type text = Types.StringType.get();
        return switch (type) {
            case "boolean" -> Types.BooleanType.get();
            case "int8", "int16", "int32" -> Types.IntegerType.get();
            case "int64" -> Types.LongType.get();
            case "float" -> Types.FloatType.get();
            case "double" -> Types.DoubleType.get();
            case "string" -> text;
            case "bytes" -> Types.BinaryType.get();
            case "array" -> Types.ListType.ofOptional(0, types.get(0));
            // What no column can be is kept as its JSON. A map is an object only if its keys are strings.
            case "map" -> types.get(0).equals(text) ? Types.MapType.ofOptional(0, 1, text, types.get(1)) : text;
            case "struct" -> types.isEmpty() ? text : nested(Types.StructType.of(), children, types);
            default -> throw new BadRecordException("'" + type + "' is not one of Kafka Connect's types");
        };
    }
}
