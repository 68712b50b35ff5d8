package dev.tidewater.protobuf.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.registry.spi.SchemaText;
import dev.tidewater.value.Schemas;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Writes the proto3 schema that holds some rows. Fields are numbered by their places, and can all be absent. */
final class ProtoPrinter {
    private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final String DECIMAL_OPTION = " [(confluent.field_meta) = {params: ["
            + "{key: \"precision\", value: \"%s\"}, {key: \"scale\", value: \"%s\"}]}]";

    private final Set<String> imports = new TreeSet<>();

    private ProtoPrinter() {}

    static SchemaText print(Schema rows) {
        ProtoPrinter printer = new ProtoPrinter();
        String message = printer.message("Row", rows.asStruct(), Place.MESSAGE);
        StringBuilder text = new StringBuilder("syntax = \"proto3\";\n\n");
        printer.imports.forEach(path -> text.append("import \"").append(path).append("\";\n"));
        return SchemaText.of(text + (printer.imports.isEmpty() ? "" : "\n") + message);
    }

    private String message(String name, Types.StructType struct, Place place) {
        // Fields and nested messages share their names.
        Set<String> taken = new HashSet<>();
        struct.fields().forEach(field -> taken.add(field.name()));
        StringBuilder fields = new StringBuilder();
        StringBuilder nested = new StringBuilder();
        int number = 0;
        for (Types.NestedField field : struct.fields()) {
            Place inner = place.child(field.name());
            if (!IDENTIFIER.matcher(field.name()).matches()) {
                throw new PipelineException(
                        "Protobuf cannot name " + inner + " so. Rename it to letters, digits and _.");
            }
            Type type = field.type();
            Type value = type.isListType()
                    ? type.asListType().elementType()
                    : type.isMapType() ? type.asMapType().valueType() : type;
            String typeName;
            if (value.isStructType()) {
                typeName = unusedName(field.name(), taken);
                nested.append(message(typeName, value.asStructType(), inner));
            } else {
                typeName = typeName(value, type, inner);
            }
            fields.append(declaration(type, typeName, inner) + " " + field.name() + " = " + ++number);
            if (value instanceof Types.DecimalType decimal && !type.isMapType()) {
                imports.add("confluent/meta.proto");
                fields.append(DECIMAL_OPTION.formatted(decimal.precision(), decimal.scale()));
            }
            fields.append(";\n");
        }
        return "message " + name + " {\n" + fields.append(nested).toString().indent(2) + "}\n";
    }

    private String declaration(Type type, String value, Place place) {
        if (type.isMapType()) {
            return switch (type.asMapType().keyType().typeId()) {
                case BOOLEAN, INTEGER, LONG, STRING ->
                    "map<" + typeName(type.asMapType().keyType(), type, place) + ", " + value + ">";
                default -> throw cannotHold(type, place);
            };
        }
        // A message can be absent without a label.
        return (type.isListType() ? "repeated " : Kind.ofKeyword(value) != null ? "optional " : "") + value;
    }

    private String typeName(Type type, Type column, Place place) {
        return switch (type.typeId()) {
            case BOOLEAN -> "bool";
            case INTEGER -> "int32";
            case LONG -> "int64";
            case FLOAT -> "float";
            case DOUBLE -> "double";
            case STRING, UUID -> "string";
            case BINARY, FIXED -> "bytes";
            case DECIMAL -> imported("confluent/type/decimal.proto", "confluent.type.Decimal");
            case DATE -> imported("google/type/date.proto", "google.type.Date");
            case TIME -> imported("google/type/timeofday.proto", "google.type.TimeOfDay");
            // A Timestamp is an instant, which a time without a zone must not be taken for.
            case TIMESTAMP, TIMESTAMP_NANO ->
                type.equals(Types.TimestampType.withZone()) || type.equals(Types.TimestampNanoType.withZone())
                        ? imported("google/protobuf/timestamp.proto", "google.protobuf.Timestamp")
                        : "string";
            default -> throw cannotHold(column, place);
        };
    }

    private String imported(String path, String type) {
        imports.add(path);
        return type;
    }

    private static String unusedName(String field, Set<String> taken) {
        StringBuilder name = new StringBuilder(field.substring(0, 1).toUpperCase(Locale.ROOT) + field.substring(1));
        do {
            name.append("Row");
        } while (!taken.add(name.toString()));
        return name.toString();
    }

    private static PipelineException cannotHold(Type type, Place place) {
        return new PipelineException("Protobuf has no type for " + place + ", a " + Schemas.describe(type)
                + ". Lists and maps cannot hold one another, and a map's keys are integers, booleans or strings.");
    }
}
