package dev.tidewater.avro.internal;

import dev.tidewater.registry.spi.MessageType;
import dev.tidewater.registry.spi.SchemaLanguage;
import dev.tidewater.registry.spi.SchemaText;
import java.util.List;
import org.apache.iceberg.Schema;

/** Avro, as a registry holds it. */
public enum AvroLanguage implements SchemaLanguage {
    AVRO;

    @Override
    public String schemaType() {
        return name();
    }

    @Override
    public MessageType parse(SchemaText schema, List<Integer> messageIndexes) {
        return AvroType.parse(schema, true);
    }

    @Override
    public SchemaText describe(Schema rows) {
        return SchemaText.of(DerivedSchema.of(rows));
    }

    @Override
    public String toString() {
        return "Avro";
    }
}
