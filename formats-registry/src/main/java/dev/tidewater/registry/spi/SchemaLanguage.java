package dev.tidewater.registry.spi;

import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.Schema;

/**
 * Avro, Protobuf or JSON Schema. It deals with one schema at a time; {@link RegistryFormat} does the rest. It is an
 * immutable value, with {@code equals}, and its {@code toString()} appears in the printed plan.
 */
public interface SchemaLanguage extends Serializable {
    /** The registry's word for it: {@code AVRO}, {@code PROTOBUF} or {@code JSON}. */
    String schemaType();

    /** Whether a schema's id is followed by indexes that choose one of its messages, as in Protobuf. */
    default boolean hasMessageIndexes() {
        return false;
    }

    /**
     * Parses a schema. The result is cached for the JVM's tasks.
     *
     * @param messageIndexes such as {@code [1, 0]}; empty unless the language {@linkplain #hasMessageIndexes has them}
     * @throws IllegalArgumentException if it is invalid or cannot become columns; its messages are then bad records
     */
    MessageType parse(SchemaText schema, List<Integer> messageIndexes);

    /**
     * The schema in which to write such rows, when the user gave none. Its first message is the one that is written.
     *
     * @throws dev.tidewater.PipelineException if the language cannot hold them
     */
    SchemaText describe(Schema rows);
}
