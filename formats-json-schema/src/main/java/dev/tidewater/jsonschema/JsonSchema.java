package dev.tidewater.jsonschema;

import dev.tidewater.Format;
import dev.tidewater.jsonschema.internal.JsonSchemaLanguage;
import dev.tidewater.jsonschema.internal.JsonSchemaType;
import dev.tidewater.registry.SchemaRegistry;
import dev.tidewater.registry.spi.RegistryFormat;
import dev.tidewater.registry.spi.SchemaText;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import dev.tidewater.value.Schemas;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * JSON messages whose columns and types a JSON Schema gives. An object's properties are the columns; any other value is
 * one column, {@code value}.
 *
 * <pre>{@code
 * kafka.topic("orders").format(JsonSchema.of(Files.readString(Path.of("order.schema.json"))))
 * kafka.topic("orders").format(JsonSchema.from(SchemaRegistry.at("http://localhost:8081")))
 * }</pre>
 *
 * <p>This is no validator: a message is a bad record if its values do not fit their columns, and not for its patterns,
 * lengths or bounds.
 */
public final class JsonSchema implements Format {
    private static final long serialVersionUID = 1L;

    private final SchemaText text;
    private final JsonSchemaLanguage language;
    private final @Nullable Schema projection;
    private transient volatile @Nullable JsonSchemaType parsed;

    /** Departures from the defaults. */
    public enum Option {
        /**
         * Reads a {@code date-time} as {@code timestamptz_ns}, which needs a table of format version 3. By default it is
         * cut at microseconds.
         */
        NANOSECONDS,
        /**
         * Reads a {@code number} as a string with all its digits. By default it is a double, and one that a double would
         * change is a bad record.
         */
        NUMBERS_AS_TEXT
    }

    private JsonSchema(SchemaText text, JsonSchemaLanguage language, @Nullable Schema projection) {
        this.text = text;
        this.language = language;
        this.projection = projection;
        type();
    }

    /**
     * Bare messages of this schema, in any draft from 4 to 2020-12.
     *
     * @throws IllegalArgumentException if it is not valid, or refers to another
     */
    public static JsonSchema of(String schema) {
        return of(schema, Map.of());
    }

    /**
     * As {@link #of(String)}, for a schema that refers to others. None is ever fetched.
     *
     * @param references each other schema's text, by the name or URL that a {@code $ref} gives it
     */
    public static JsonSchema of(String schema, Map<String, String> references) {
        return new JsonSchema(JsonSchemaLanguage.withReferences(schema, new TreeMap<>(references)), language(), null);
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
     * the one that is written. Its references are registered with it.
     */
    public static RegistryFormat from(SchemaRegistry registry, JsonSchema schema) {
        return RegistryFormat.of(registry, schema.language).withSchema(schema.text, List.of());
    }

    /** The same messages, with just these options. */
    public JsonSchema with(Option... options) {
        return new JsonSchema(text, language(options), null);
    }

    @Override
    public Schema schema() {
        return projection != null ? projection : RegistryFormat.columnsOf(type());
    }

    @Override
    public Decoder decoder() {
        return projection == null && !type().isPlainValue()
                ? type().json().decoder()
                : RegistryFormat.bareDecoder(type(), schema());
    }

    @Override
    public Encoder encoder(Schema input) {
        return type().encoder(input);
    }

    @Override
    public Optional<Format> projectedTo(Schema columns) {
        return Optional.of(new JsonSchema(text, language, columns));
    }

    @Override
    public String toString() {
        return "JsonSchema(" + Schemas.describe(schema()) + ")";
    }

    private JsonSchemaType type() {
        JsonSchemaType type = parsed;
        if (type == null) {
            type = language.parse(text, List.of());
            parsed = type;
        }
        return type;
    }

    private static JsonSchemaLanguage language(Option... options) {
        List<Option> chosen = List.of(options);
        return new JsonSchemaLanguage(chosen.contains(Option.NANOSECONDS), chosen.contains(Option.NUMBERS_AS_TEXT));
    }
}
