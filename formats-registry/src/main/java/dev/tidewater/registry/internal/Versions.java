package dev.tidewater.registry.internal;

import dev.tidewater.registry.spi.MessageType;
import dev.tidewater.registry.spi.SchemaLanguage;
import java.io.Serializable;
import java.util.List;

/** The schemas of one language in one registry, as the keys or the values of messages name them. */
public record Versions(Settings settings, SchemaLanguage language, boolean keys) implements Serializable {
    /** The message indexes of a schema's first message. */
    public List<Integer> firstMessage() {
        return language.hasMessageIndexes() ? List.of(0) : List.of();
    }

    String part() {
        return keys ? "key" : "value";
    }

    String header() {
        return "__" + part() + "_schema_id";
    }

    MessageType type(SchemaId id) {
        return Client.of(settings).type(language, id);
    }
}
