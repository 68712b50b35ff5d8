package dev.tidewater.kafka.internal;

import dev.tidewater.Format;
import dev.tidewater.spi.Upsert;
import java.io.Serializable;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Which columns become which parts of a message.
 *
 * @param columns the names of those that were chosen
 * @param keyFormat encodes the key, in place of a key column
 * @param relays whether a part that was not chosen comes from the Kafka message that the row was read from
 * @param upsert present if rows are changes of keys, and a delete is a tombstone
 */
public record MessageLayout(
        @Nullable Format format,
        Map<Part, String> columns,
        @Nullable Format keyFormat,
        boolean relays,
        @Nullable Upsert upsert)
        implements Serializable {
    public static final MessageLayout DEFAULT = new MessageLayout(null, Map.of(), null, true, null);

    /** A part of a message, beside its value. */
    public enum Part {
        KEY,
        HEADERS,
        TIMESTAMP,
        PARTITION
    }

    public MessageLayout withFormat(Format valueFormat) {
        return new MessageLayout(valueFormat, columns, keyFormat, relays, upsert);
    }

    public MessageLayout with(Part part, String column) {
        Map<Part, String> more = new TreeMap<>(columns);
        more.put(part, Objects.requireNonNull(column));
        return new MessageLayout(format, more, part == Part.KEY ? null : keyFormat, relays, upsert);
    }

    public MessageLayout withKeyFormat(Format newKeyFormat) {
        Map<Part, String> rest = new TreeMap<>(columns);
        rest.remove(Part.KEY);
        return new MessageLayout(format, rest, Objects.requireNonNull(newKeyFormat), relays, upsert);
    }

    public MessageLayout withoutRelaying() {
        return new MessageLayout(format, columns, keyFormat, false, upsert);
    }

    public MessageLayout upserting(Upsert by) {
        return new MessageLayout(format, columns, keyFormat, relays, by);
    }

    /** With formats that know where they write. */
    public MessageLayout forTopic(String topic) {
        return new MessageLayout(
                format == null ? null : format.forTopic(topic),
                columns,
                keyFormat == null ? null : keyFormat.forKeys().forTopic(topic),
                relays,
                upsert);
    }

    /** Checks that rows of this schema can be written. */
    public void check(Schema input) {
        bind(input);
    }

    MessageColumns bind(Schema input) {
        return new MessageColumns(this, input);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(format == null ? "" : " as " + format);
        if (keyFormat != null) {
            text.append(", key as ").append(keyFormat);
        }
        columns.forEach((part, column) -> text.append(", ")
                .append(part.name().toLowerCase(Locale.ROOT))
                .append(" from ")
                .append(column));
        return text + (upsert == null ? "" : ", " + upsert) + (relays ? "" : ", nothing relayed");
    }
}
