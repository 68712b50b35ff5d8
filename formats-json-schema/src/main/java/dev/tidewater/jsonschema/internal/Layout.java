package dev.tidewater.jsonschema.internal;

import dev.tidewater.jsonschema.internal.Values.Members;
import dev.tidewater.text.Json;
import dev.tidewater.value.Names;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the columns for an object's members, and the {@link Json} format that reads or writes them. When it writes,
 * the rows' own type is kept wherever the schema allows it too, since a conversion could only lose.
 */
final class Layout {
    private static final int MAX_FIELDS = 10_000;

    private final JsonSchemaLanguage options;
    private final List<String> jsonText = new ArrayList<>();
    private final List<String> exact = new ArrayList<>();
    private final List<String> omitNull = new ArrayList<>();
    private final Map<String, ChronoUnit> epochs = new LinkedHashMap<>();
    private int ids;

    private Layout(JsonSchemaLanguage options) {
        this.options = options;
    }

    /** Takes the rows to write, or null to read. */
    static Json of(Members object, JsonSchemaLanguage options, @Nullable Schema rows) {
        Layout layout = new Layout(options);
        Types.StructType struct = layout.struct(object, "", rows == null ? null : rows.asStruct());
        try {
            Json json = Json.of(TypeUtil.assignIncreasingFreshIds(new Schema(struct.fields())))
                    .jsonText(layout.jsonText.toArray(String[]::new))
                    .exact(layout.exact.toArray(String[]::new))
                    .omitNull(layout.omitNull.toArray(String[]::new));
            for (Map.Entry<String, ChronoUnit> epoch : layout.epochs.entrySet()) {
                json = json.epoch(epoch.getKey(), epoch.getValue());
            }
            return json;
        } catch (ValidationException e) {
            // Iceberg finds fields by dotted path, so `a.b` cannot stand beside an object a that has a b.
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** The paths that are read as JSON text. */
    static Set<String> jsonTextOf(Members object, JsonSchemaLanguage options) {
        Layout layout = new Layout(options);
        layout.struct(object, "", null);
        return Set.copyOf(layout.jsonText);
    }

    private Types.StructType struct(Members object, String prefix, @Nullable Type given) {
        List<Types.NestedField> fields = new ArrayList<>();
        object.named().forEach((name, values) -> {
            if (name.isEmpty()) {
                throw new IllegalArgumentException("A property's name is empty, which no column's can be");
            }
            String path = prefix + name;
            Type type = type(values, path, fieldOf(given, name));
            if (!values.nullable() && object.required().contains(name)) {
                fields.add(Types.NestedField.required(nextId(), name, type));
                return;
            }
            if (!values.nullable()) {
                omitNull.add(path);
            }
            fields.add(Types.NestedField.optional(nextId(), name, type));
        });
        return Types.StructType.of(fields);
    }

    private Type type(Values values, String path, @Nullable Type given) {
        if (!values.isOneKind()) {
            return jsonText(path, given);
        } else if (values.strings() != null) {
            return string(values.strings().type(), given);
        } else if (values.numbers() != null) {
            return number(values.numbers(), path, given);
        } else if (values.arrays() != null) {
            Values each = values.arrays().each();
            return list(each == null ? Values.ANY : each, path, given);
        }
        return values.objects() != null ? object(values.objects(), path, given) : Types.BooleanType.get();
    }

    private Type string(@Nullable Type type, @Nullable Type given) {
        if (type instanceof Types.TimestampType timestamp
                && (given == null ? options.nanoseconds() : given instanceof Types.TimestampNanoType)) {
            return timestamp.shouldAdjustToUTC()
                    ? Types.TimestampNanoType.withZone()
                    : Types.TimestampNanoType.withoutZone();
        }
        return type == null ? Types.StringType.get() : type;
    }

    private Type number(Scalar numbers, String path, @Nullable Type given) {
        if (numbers.unit() != null) {
            epochs.put(path, numbers.unit());
        }
        if (numbers.type() != null) {
            return numbers.type();
        }
        if (given != null && isNumber(given)) {
            return given;
        }
        if (options.numbersAsText()) {
            return jsonText(path, null);
        }
        exact.add(path);
        return Types.DoubleType.get();
    }

    private Type list(Values each, String path, @Nullable Type given) {
        Type element = type(each, path + ".element", given instanceof Types.ListType list ? list.elementType() : null);
        return each.nullable()
                ? Types.ListType.ofOptional(nextId(), element)
                : Types.ListType.ofRequired(nextId(), element);
    }

    private Type object(Members object, String path, @Nullable Type given) {
        if (!object.named().isEmpty() && !object.isOpen()) {
            return struct(object, path + ".", given);
        }
        Values each = object.others();
        if (!object.named().isEmpty() || !object.isOpen() || each == null || each.equals(Values.ANY)) {
            return jsonText(path, given);
        }
        Types.MapType map = given instanceof Types.MapType entries ? entries : null;
        Type key = map == null ? Types.StringType.get() : map.keyType();
        Type value = type(each, path + ".value", map == null ? null : map.valueType());
        return each.nullable()
                ? Types.MapType.ofOptional(nextId(), nextId(), key, value)
                : Types.MapType.ofRequired(nextId(), nextId(), key, value);
    }

    private Type jsonText(String path, @Nullable Type given) {
        if (given != null && given.typeId() != Type.TypeID.STRING) {
            return TypeUtil.assignFreshIds(given, this::nextId);
        }
        jsonText.add(path);
        return Types.StringType.get();
    }

    private static boolean isNumber(Type type) {
        return switch (type.typeId()) {
            case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL -> true;
            default -> false;
        };
    }

    private static @Nullable Type fieldOf(@Nullable Type given, String name) {
        List<Types.NestedField> fields = given instanceof Types.StructType struct ? struct.fields() : List.of();
        int index = Names.indexOf(fields, name);
        return index == Names.ABSENT ? null : fields.get(index).type();
    }

    private int nextId() {
        if (++ids > MAX_FIELDS) {
            throw new IllegalArgumentException("The schema has over " + MAX_FIELDS + " fields, with the nested ones");
        }
        return ids;
    }
}
