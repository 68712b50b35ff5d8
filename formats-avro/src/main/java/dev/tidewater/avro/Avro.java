package dev.tidewater.avro;

import dev.tidewater.Format;
import dev.tidewater.avro.internal.AvroLanguage;
import dev.tidewater.avro.internal.AvroType;
import dev.tidewater.registry.SchemaRegistry;
import dev.tidewater.registry.spi.RegistryFormat;
import dev.tidewater.registry.spi.SchemaText;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import dev.tidewater.value.Schemas;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Messages that each hold one datum in Avro's binary encoding. A record's fields are the columns; any other datum is one
 * column, {@code value}.
 *
 * <pre>{@code
 * kafka.topic("orders").format(Avro.from(SchemaRegistry.at("http://localhost:8081")))
 * }</pre>
 */
public final class Avro implements Format {
    private static final long serialVersionUID = 1L;

    private final String schemaJson;
    private final @Nullable Schema projection;
    private transient volatile @Nullable AvroType parsed;

    private Avro(String schemaJson, @Nullable Schema projection) {
        this.schemaJson = schemaJson;
        this.projection = projection;
    }

    /**
     * Bare datums, all written with this very schema.
     *
     * @throws IllegalArgumentException if it is not valid
     */
    public static Avro of(String schemaJson) {
        Avro format = new Avro(schemaJson, null);
        format.schema();
        return format;
    }

    /**
     * Datums that name their schema in a registry. Reading, the columns grow to hold every version. Writing, a schema is
     * made from the rows' columns.
     */
    public static RegistryFormat from(SchemaRegistry registry) {
        return RegistryFormat.of(registry, AvroLanguage.AVRO);
    }

    /**
     * Datums that name their schema in a registry. Every version is read into the columns of this schema, with its aliases
     * and defaults, and this schema is the one that is written.
     *
     * @throws IllegalArgumentException if it is not valid
     */
    public static RegistryFormat from(SchemaRegistry registry, String schemaJson) {
        return from(registry).withSchema(SchemaText.of(schemaJson), List.of());
    }

    @Override
    public Schema schema() {
        return projection != null ? projection : RegistryFormat.columnsOf(type());
    }

    @Override
    public Decoder decoder() {
        return RegistryFormat.bareDecoder(type(), schema());
    }

    @Override
    public Encoder encoder(Schema input) {
        return type().encoder(input);
    }

    @Override
    public Optional<Format> projectedTo(Schema columns) {
        return Optional.of(new Avro(schemaJson, columns));
    }

    @Override
    public String toString() {
        return "Avro(" + Schemas.describe(schema()) + ")";
    }

    private AvroType type() {
        AvroType type = parsed;
        if (type == null) {
            type = AvroType.parse(SchemaText.of(schemaJson), false);
            parsed = type;
        }
        return type;
    }
}
