package dev.tidewater.jsonschema.internal;

import dev.tidewater.registry.spi.SchemaLanguage;
import dev.tidewater.registry.spi.SchemaText;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;

/** JSON Schema, with the options that say how it is read. */
public record JsonSchemaLanguage(boolean nanoseconds, boolean numbersAsText) implements SchemaLanguage {
    /** A schema as a registry holds it, where each schema lists the ones that it refers to. */
    public static SchemaText withReferences(String schema, Map<String, String> others) {
        return new Documents(schema, others).withReferences();
    }

    @Override
    public String schemaType() {
        return "JSON";
    }

    @Override
    public JsonSchemaType parse(SchemaText schema, List<Integer> messageIndexes) {
        Documents documents = new Documents(schema.text(), schema.dependencies());
        Node root = documents.root();
        return new JsonSchemaType(root.text("title", "Row"), new Interpreter(documents).valuesOf(root), this);
    }

    @Override
    public SchemaText describe(Schema rows) {
        return SchemaText.of(SchemaPrinter.print(rows));
    }

    @Override
    public String toString() {
        return "JsonSchema";
    }
}
