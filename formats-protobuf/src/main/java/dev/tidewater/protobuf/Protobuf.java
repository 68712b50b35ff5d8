package dev.tidewater.protobuf;

import dev.tidewater.Format;
import dev.tidewater.protobuf.internal.DescriptorSet;
import dev.tidewater.protobuf.internal.Message;
import dev.tidewater.protobuf.internal.ProtoFile;
import dev.tidewater.protobuf.internal.ProtobufLanguage;
import dev.tidewater.registry.SchemaRegistry;
import dev.tidewater.registry.spi.MessageType;
import dev.tidewater.registry.spi.RegistryFormat;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import dev.tidewater.value.Schemas;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Messages in Protobuf's binary encoding. A message's fields are the columns. No generated class is needed.
 *
 * <pre>{@code
 * kafka.topic("orders").format(Protobuf.of(Files.readString(Path.of("order.proto")), "shop.Order"))
 * kafka.topic("orders").format(Protobuf.from(SchemaRegistry.at("http://localhost:8081")))
 * }</pre>
 *
 * <p>Fields that the schema lacks are skipped and counted. A value that would have to be changed to fit its declared
 * type makes the message a bad record.
 */
public final class Protobuf implements Format {
    private static final long serialVersionUID = 1L;

    private final Message message;
    private final @Nullable Source source;
    private final ProtobufLanguage language;
    private final Schema columns;

    /** Departures from the defaults. */
    public enum Option {
        /**
         * Reads a Timestamp as {@code timestamptz_ns}, which needs a table of format version 3. By default it is cut at
         * microseconds.
         */
        NANOSECONDS,
        /**
         * Leaves out a null even where readers will take the absent field for zero or for its declared default. By
         * default such a row is a bad record.
         */
        NULLS_AS_DEFAULTS
    }

    private record Source(String text, Map<String, String> imports) implements Serializable {}

    private Protobuf(Message message, @Nullable Source source, ProtobufLanguage language, @Nullable Schema columns) {
        this.message = message;
        this.source = source;
        this.language = language;
        this.columns = columns != null ? columns : RegistryFormat.columnsOf(language.typeOf(message));
    }

    /**
     * Bare messages of one type, declared in proto2 or proto3. The well-known types can be imported without being given.
     *
     * @param messageName a full name, such as {@code shop.Order}, or as much of its end as only one message has
     * @throws IllegalArgumentException if the text is not valid, or has no such message
     */
    public static Protobuf of(String protoText, String messageName) {
        return of(protoText, messageName, Map.of());
    }

    /**
     * As {@link #of(String, String)}, for a file that imports others.
     *
     * @param imports each imported file's text by the path that names it, and so on for what those import
     */
    public static Protobuf of(String protoText, String messageName, Map<String, String> imports) {
        Source source = new Source(protoText, new TreeMap<>(imports));
        return new Protobuf(new ProtoFile(protoText, source.imports).message(messageName), source, language(), null);
    }

    /**
     * As {@link #of(String, String)}, from what {@code protoc --include_imports --descriptor_set_out} writes. This also
     * takes files that declare an edition.
     */
    public static Protobuf of(byte[] descriptorSet, String messageName) {
        return new Protobuf(DescriptorSet.parse(descriptorSet).message(messageName), null, language(), null);
    }

    /**
     * Messages that name their schema in a registry. Reading, the columns grow to hold every version. Writing, a schema
     * is made from the rows' columns.
     */
    public static RegistryFormat from(SchemaRegistry registry, Option... options) {
        return RegistryFormat.of(registry, language(options));
    }

    /**
     * Messages that name their schema in a registry. Every version is read into the columns of this one, and this is
     * the one that is written. Its imports are registered as references.
     *
     * @throws IllegalArgumentException if it was made from a descriptor set, since a registry holds text
     */
    public static RegistryFormat from(SchemaRegistry registry, Protobuf schema) {
        if (schema.source == null) {
            throw new IllegalArgumentException("A registry needs the text of " + schema.message + ", not descriptors");
        }
        ProtoFile file = new ProtoFile(schema.source.text, schema.source.imports);
        return RegistryFormat.of(registry, schema.language)
                .withSchema(file.withReferences(), file.indexesOf(schema.message));
    }

    /** The same messages, with just these options. */
    public Protobuf with(Option... options) {
        return new Protobuf(message, source, language(options), null);
    }

    @Override
    public Schema schema() {
        return columns;
    }

    @Override
    public Decoder decoder() {
        return RegistryFormat.bareDecoder(type(), columns);
    }

    @Override
    public Encoder encoder(Schema input) {
        return type().encoder(input);
    }

    @Override
    public Optional<Format> projectedTo(Schema wanted) {
        return Optional.of(new Protobuf(message, source, language, wanted));
    }

    @Override
    public String toString() {
        return "Protobuf(" + message + ": " + Schemas.describe(columns) + ")";
    }

    private MessageType type() {
        return language.typeOf(message);
    }

    private static ProtobufLanguage language(Option... options) {
        List<Option> chosen = List.of(options);
        return new ProtobufLanguage(chosen.contains(Option.NANOSECONDS), chosen.contains(Option.NULLS_AS_DEFAULTS));
    }
}
