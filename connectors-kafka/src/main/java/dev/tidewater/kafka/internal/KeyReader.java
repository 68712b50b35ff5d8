package dev.tidewater.kafka.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.column.Column;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Envelope;
import dev.tidewater.text.Json;
import dev.tidewater.text.Text;
import dev.tidewater.value.Schemas;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Reads columns from messages' keys. One thread uses it. */
final class KeyReader {
    private static final String SCHEMA_ID_HEADER = "__key_schema_id";
    private static final int LAST_REGISTRY_MAGIC = 1;

    private final Schema columns;
    private final @Nullable Reading given;
    private final @Nullable Reading framed;
    private final Reading json;
    private final Reading text;

    /** Without a format for the keys, each is read as JSON, as the values' registry has it, or as plain text. */
    KeyReader(Format values, @Nullable Format keys, Schema columns) {
        this.columns = columns;
        given = keys == null ? null : new Reading(keys);
        Format ofRegistry = values.forKeys();
        framed = ofRegistry.equals(values) ? null : new Reading(ofRegistry);
        json = new Reading(values instanceof Json ? values : Json.allColumns());
        text = new Reading(Text.utf8());
    }

    /** Returns columns of one row, which are lent until the next call. */
    List<Column> read(Envelope envelope) {
        ByteBuffer key = Objects.requireNonNull(envelope.key());
        int start = key.arrayOffset() + key.position();
        Decoder decoder = readingOf(envelope, key.hasRemaining() ? key.array()[start] : ' ')
                .decoder();
        decoder.clear();
        if (!decoder.decode(key.array(), start, key.remaining(), envelope)) {
            throw new BadRecordException("it holds no row");
        }
        return decoder.columns();
    }

    String name(int column) {
        return columns.columns().get(column).name();
    }

    @Override
    public String toString() {
        return "(" + Schemas.describe(columns) + ")";
    }

    private Reading readingOf(Envelope envelope, int first) {
        if (given != null) {
            return given;
        }
        if (framed != null
                && ((first >= 0 && first <= LAST_REGISTRY_MAGIC) || envelope.lastHeader(SCHEMA_ID_HEADER) != null)) {
            return framed;
        }
        return first == '{' || first == '"' || columns.columns().size() > 1 ? json : text;
    }

    /** A format whose decoder is made when a key first needs it. */
    private final class Reading {
        private final Format format;
        private @Nullable Decoder decoder;

        Reading(Format format) {
            this.format = format;
        }

        Decoder decoder() {
            if (decoder == null) {
                decoder = format.projectedTo(columns)
                        .orElseThrow(() -> new BadRecordException(format + " cannot read such columns"))
                        .decoder();
            }
            return decoder;
        }
    }
}
