package dev.tidewater.jsonschema.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.tidewater.PipelineException;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Writes the schema, in draft 7, of some rows as the JSON format writes them. */
final class SchemaPrinter {
    private final JsonGenerator out;

    private SchemaPrinter(JsonGenerator out) {
        this.out = out;
    }

    static String print(Schema rows) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = new JsonFactory().createGenerator(text)) {
            out.writeStartObject();
            out.writeStringField("$schema", "http://json-schema.org/draft-07/schema#");
            out.writeStringField("title", "Row");
            new SchemaPrinter(out).keywords(rows.asStruct(), false);
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void schema(String key, Types.NestedField field) throws IOException {
        out.writeObjectFieldStart(key);
        keywords(field.type(), field.isOptional());
        out.writeEndObject();
    }

    private void keywords(Type type, boolean nullable) throws IOException {
        out.writeFieldName("type");
        if (nullable) {
            out.writeArray(new String[] {kindOf(type), "null"}, 0, 2);
        } else {
            out.writeString(kindOf(type));
        }
        switch (type.typeId()) {
            case STRUCT -> properties(type.asStructType().fields());
            case LIST -> schema("items", type.asListType().fields().get(0));
            case MAP -> schema("additionalProperties", type.asMapType().fields().get(1));
            case BINARY, FIXED -> out.writeStringField("contentEncoding", "base64");
            case DECIMAL ->
                out.writeNumberField("multipleOf", BigDecimal.ONE.movePointLeft(((Types.DecimalType) type).scale()));
            default -> {
                if (!formatOf(type).isEmpty()) {
                    out.writeStringField("format", formatOf(type));
                }
            }
        }
    }

    /** The object is closed, since a registry takes a new optional property for compatible only then. */
    private void properties(List<Types.NestedField> fields) throws IOException {
        out.writeObjectFieldStart("properties");
        for (Types.NestedField field : fields) {
            schema(field.name(), field);
        }
        out.writeEndObject();
        String[] required = fields.stream()
                .filter(Types.NestedField::isRequired)
                .map(Types.NestedField::name)
                .toArray(String[]::new);
        if (required.length > 0) {
            out.writeFieldName("required");
            out.writeArray(required, 0, required.length);
        }
        out.writeBooleanField("additionalProperties", false);
    }

    private static String kindOf(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> "boolean";
            case INTEGER, LONG -> "integer";
            case FLOAT, DOUBLE, DECIMAL -> "number";
            case STRING, UUID, BINARY, FIXED, DATE, TIME, TIMESTAMP, TIMESTAMP_NANO -> "string";
            case LIST -> "array";
            case STRUCT, MAP -> "object";
            default -> throw new PipelineException("JSON Schema has no type for a " + type);
        };
    }

    private static String formatOf(Type type) {
        return switch (type.toString()) {
            case "int" -> "int32";
            case "float", "double", "date", "uuid" -> type.toString();
            case "time" -> "time-local";
            case "timestamp", "timestamp_ns" -> "date-time-local";
            case "timestamptz", "timestamptz_ns" -> "date-time";
            default -> "";
        };
    }
}
