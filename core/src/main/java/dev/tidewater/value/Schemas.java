package dev.tidewater.value;

import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * Reads and writes schemas as text.
 *
 * <pre>{@code
 * Schemas.parse("id long not null, ts timestamptz, price decimal(9,2), tags list<string>, `odd name` struct<a:int>")
 * }</pre>
 *
 * <p>Types have Iceberg's names or their usual SQL aliases, in any case. Names keep their case.
 */
public final class Schemas {
    /** How many structs, lists and maps may lie within one another in a type. */
    public static final int MAX_DEPTH = 100;

    private Schemas() {}

    /**
     * Returns the schema that this text declares, with field ids from 1.
     *
     * @throws IllegalArgumentException naming the position and the cause
     */
    public static Schema parse(String text) {
        try {
            return TypeUtil.assignIncreasingFreshIds(new Schema(new SchemaParser(text).schema()));
        } catch (ValidationException e) {
            // Iceberg finds fields by dotted path, so `a.b` cannot stand beside a struct<b:int> named a.
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /**
     * Returns the type that this text declares, such as {@code decimal(9,2)} or {@code list<int>}.
     *
     * @throws IllegalArgumentException naming the position and the cause
     */
    public static Type parseType(String text) {
        return new SchemaParser(text).singleType();
    }

    /** Returns the text that {@link #parse} reads as this schema. */
    public static String describe(Schema schema) {
        return describeFields(schema.asStruct(), " ");
    }

    /** Returns the text that {@link #parseType} reads as this type. */
    public static String describe(Type type) {
        return switch (type.typeId()) {
            case STRUCT -> "struct<" + describeFields(type.asStructType(), ":") + ">";
            case LIST, MAP ->
                type.asNestedType().fields().stream()
                        .map(field -> isMapKey(type, field) ? describe(field.type()) : describeType(field))
                        .collect(Collectors.joining(",", type.isListType() ? "list<" : "map<", ">"));
            case DECIMAL -> type.toString().replace(" ", "");
            case FIXED -> "fixed(" + ((Types.FixedType) type).length() + ")";
            default -> type.toString();
        };
    }

    private static boolean isMapKey(Type parent, Types.NestedField field) {
        return parent.isMapType() && field.name().equals("key");
    }

    private static String describeFields(Types.StructType struct, String separator) {
        return struct.fields().stream()
                .map(field -> describeName(field.name()) + separator + describeType(field))
                .collect(Collectors.joining(", "));
    }

    private static String describeType(Types.NestedField field) {
        return describe(field.type()) + (field.isRequired() ? " not null" : "");
    }

    private static String describeName(String name) {
        boolean plain = !name.isEmpty() && name.chars().allMatch(SchemaParser::isWordPart);
        return plain ? name : "`" + name.replace("`", "``") + "`";
    }
}
