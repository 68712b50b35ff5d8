package dev.tidewater.debezium;

import dev.tidewater.Format;
import dev.tidewater.debezium.internal.AvroEncoding;
import dev.tidewater.debezium.internal.ChangeDecoder;
import dev.tidewater.debezium.internal.ChangeLearner;
import dev.tidewater.debezium.internal.Encoding;
import dev.tidewater.debezium.internal.JsonEncoding;
import dev.tidewater.debezium.internal.Knowledge;
import dev.tidewater.debezium.internal.Layout;
import dev.tidewater.debezium.internal.Options;
import dev.tidewater.registry.SchemaRegistry;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Learner;
import dev.tidewater.value.Schemas;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Schema;

/**
 * Debezium's change events, as {@linkplain dev.tidewater.spi.Changes changes}: the captured table's columns, then
 * {@code _change} and {@code _unchanged}.
 *
 * <pre>{@code
 * Pipeline.named("orders")
 *     .read(kafka.topic("pg.public.orders").format(Debezium.json()))
 *     .write(lake.table("db.orders").upsert());
 * }</pre>
 *
 * <p>A sink that upserts mirrors the table, by the key of the Kafka messages. Any other sink gets a log of the changes, in
 * which a delete has the values that the event says its row had. It is immutable: each method returns a changed copy.
 */
public final class Debezium implements Format {
    private static final long serialVersionUID = 1L;

    private final Encoding encoding;
    private final Options options;
    private final String learned;

    private Debezium(Encoding encoding, Options options, String learned) {
        this.encoding = encoding;
        this.options = options;
        this.learned = learned;
    }

    /**
     * Events from Connect's {@code JsonConverter}. With embedded schemas, the columns have their true types. Without, they
     * are inferred from the JSON, where a date is a number and a decimal is base64, unless {@link #columns} declares them.
     */
    public static Debezium json() {
        return new Debezium(new JsonEncoding(), Options.DEFAULTS, "");
    }

    /** Events from an Avro converter. This needs {@code tidewater-formats-avro} on the class path. */
    public static Debezium avro(SchemaRegistry registry) {
        return new Debezium(new AvroEncoding(Objects.requireNonNull(registry, "registry")), Options.DEFAULTS, "");
    }

    /**
     * Reads just these columns of the table, as these types, in the syntax of {@link Schemas#parse}. In JSON without
     * schemas, a date is then read as days since 1970, and a decimal by the scale given here, which must be the database's.
     * A time or timestamp that comes as a number also needs {@link #epoch}.
     */
    public Debezium columns(String columns) {
        return with(options.withColumns(Schemas.parse(columns)));
    }

    /**
     * For JSON without schemas, what the numbers of a declared time or timestamp count. A connector writes {@code MILLIS}
     * for a column of up to 3 fractional digits, {@code MICROS} for up to 6, and {@code NANOS} for more.
     *
     * @throws IllegalArgumentException if {@link #columns} has declared no such field
     */
    public Debezium epoch(String field, ChronoUnit unit) {
        return with(options.withEpoch(field, unit));
    }

    /**
     * For JSON without schemas, how declared decimals are written. It is needed only for a value such as {@code "1234"},
     * which is both digits and base64, and is a bad record otherwise.
     */
    public Debezium decimals(DecimalHandling handling) {
        return with(options.withDecimals(Objects.requireNonNull(handling, "handling")));
    }

    /**
     * Adds fields of each event's {@code source} block, as columns whose names start with {@code _source_}:
     * {@code withSource("lsn long, ts_ms timestamptz, table string")}. One that an event lacks is null.
     */
    public Debezium withSource(String fields) {
        return with(options.withSource(Schemas.parse(fields)));
    }

    /** The connector's {@code unavailable.value.placeholder}, if that is not {@code __debezium_unavailable_value}. */
    public Debezium unavailableValue(String placeholder) {
        if (placeholder.isEmpty()) {
            throw new IllegalArgumentException("The placeholder is empty, and would stand for every empty value");
        }
        return with(options.withPlaceholder(placeholder));
    }

    @Override
    public Schema schema() {
        return layout().schema();
    }

    @Override
    public Decoder decoder() {
        return new ChangeDecoder(encoding, options, layout());
    }

    @Override
    public boolean evolves() {
        return true;
    }

    @Override
    public Learner learner(String known) {
        return new ChangeLearner(encoding, options, Knowledge.parse(known));
    }

    @Override
    public Debezium knowing(String known) {
        return new Debezium(encoding, options, known);
    }

    @Override
    public Optional<Format> forUpserts(boolean tombstones) {
        return Optional.of(with(options.forUpserts(tombstones)));
    }

    @Override
    public String toString() {
        return "Debezium." + encoding + options;
    }

    private Debezium with(Options changed) {
        return new Debezium(encoding, changed, learned);
    }

    private Layout layout() {
        return Layout.of(encoding, options, Knowledge.parse(learned));
    }
}
