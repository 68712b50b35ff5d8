package dev.tidewater.debezium.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.OutgrownSchemaException;
import dev.tidewater.text.Json;
import dev.tidewater.value.Schemas;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Reads events in JSON, each by its own embedded schema if it has one. */
final class JsonEvents implements Encoding.Events {
    private static final String MIXED = ". To read both kinds, declare the columns with columns(...)";

    private final String learned;
    private final Options options;
    private final Target table;
    private final Unwrapper<Version> messages = new Unwrapper<>(Version::new);
    private final Version schemaless = new Version(null);
    private final JsonEnvelope event;
    private final List<Mover> source;
    private @Nullable JsonRow row;

    /** A schema whose reader is made for its first change, since other messages need none. */
    private static final class Version {
        final @Nullable ConnectSchema schema;

        @Nullable
        JsonRow row;

        Version(@Nullable ConnectSchema schema) {
            this.schema = schema;
        }
    }

    JsonEvents(String learned, Options options, Target table, Target sourceBlock) {
        this.learned = learned;
        this.options = options;
        this.table = table;
        event = new JsonEnvelope(options.source());
        source = SourceFields.movers(event.source(), sourceBlock);
    }

    @Override
    public byte read(byte[] bytes, int from, int to, @Nullable Envelope envelope) {
        Version embedded = messages.open(bytes, from, to);
        byte op = event.read(messages);
        Version version = embedded == null ? schemaless : embedded;
        if (op != Operations.NONE && version.row == null) {
            version.row = readerOf(version.schema, envelope);
        }
        row = version.row;
        return op;
    }

    @Override
    public @Nullable List<Mover> image(boolean before) {
        BytesColumn json = event.image(before);
        return json == null || row == null ? null : row.read(json.bytes(), 0, json.end(0));
    }

    @Override
    public List<Mover> source() {
        return source;
    }

    @Override
    public long skippedFields() {
        return row == null ? 0 : row.skippedFields();
    }

    private JsonRow readerOf(@Nullable ConnectSchema schema, @Nullable Envelope envelope) {
        boolean declared = options.declared() != null;
        if (declared && learned.isEmpty()) {
            throw new OutgrownSchemaException("this is the first change event");
        }
        if (schema == null) {
            return declared ? JsonRow.declared(table, options) : inferring(envelope);
        }
        ConnectSchema after = schema.struct("after");
        if (after == null) {
            throw new BadRecordException("the embedded schema has no struct 'after', as a relational connector's has");
        }
        if (!declared) {
            if (learned.startsWith(JsonEncoding.INFERRED)) {
                throw new BadRecordException(
                        "the event has a schema, and the columns were inferred without one" + MIXED);
            }
            Type known = Types.StructType.of(table.fields());
            if (!Schemas.describe(Widening.merge(known, after.type())).equals(Schemas.describe(known))) {
                throw new OutgrownSchemaException("the embedded schema has a new or wider column");
            }
        }
        return JsonRow.embedded(after, table, options);
    }

    private JsonRow inferring(@Nullable Envelope envelope) {
        if (learned.startsWith(JsonEncoding.EMBEDDED)) {
            throw new BadRecordException(
                    "the event has no schema, and the columns came from events that had one" + MIXED);
        }
        if (!table.fields().isEmpty()) {
            LoggerFactory.getLogger(JsonEvents.class)
                    .warn(
                            "The Debezium events{} have no schemas, so the columns are as JSON has them: a decimal may be"
                                    + " base64 text, and a date, time or timestamp a number. For their true types, set"
                                    + " value.converter.schemas.enable=true or declare Debezium.json().columns(...).",
                            envelope == null ? "" : " of " + envelope.topic());
        }
        return new JsonRow(Json.inferred().knowing(JsonEncoding.inferredPart(learned)), table, Conversions::widening);
    }
}
