package dev.tidewater.protobuf.internal;

import dev.tidewater.registry.spi.MessageType;
import dev.tidewater.registry.spi.SchemaLanguage;
import dev.tidewater.registry.spi.SchemaText;
import java.util.List;
import org.apache.iceberg.Schema;

/** Protobuf, with the options that say how it is read and written. */
public record ProtobufLanguage(boolean nanoseconds, boolean nullsAsDefaults) implements SchemaLanguage {
    @Override
    public String schemaType() {
        return "PROTOBUF";
    }

    @Override
    public boolean hasMessageIndexes() {
        return true;
    }

    @Override
    public MessageType parse(SchemaText schema, List<Integer> messageIndexes) {
        return typeOf(new ProtoFile(schema.text(), schema.dependencies()).message(messageIndexes));
    }

    @Override
    public SchemaText describe(Schema rows) {
        return ProtoPrinter.print(rows);
    }

    public MessageType typeOf(Message message) {
        return new ProtobufType(message, this);
    }

    @Override
    public String toString() {
        return "Protobuf";
    }
}
