package dev.tidewater.kafka;

import dev.tidewater.Format;
import dev.tidewater.PipelineException;
import dev.tidewater.kafka.internal.Connection;
import dev.tidewater.kafka.internal.Destination;
import dev.tidewater.kafka.internal.KafkaCommitter;
import dev.tidewater.kafka.internal.MessageLayout;
import dev.tidewater.kafka.internal.MessageLayout.Part;
import dev.tidewater.kafka.internal.TopicAppender;
import dev.tidewater.spi.MessageSink;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.TransactionalSink;
import dev.tidewater.spi.Upsert;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.Schema;

/**
 * A Kafka topic as a sink, with parts of its messages chosen from columns. It is immutable: each method returns a
 * changed copy.
 *
 * <pre>{@code
 * kafka.topic("orders").format(Json.allColumns()).keyFrom("id").timestampFrom("placed")
 * }</pre>
 *
 * <p>Each row is written exactly once, as consumers with {@code isolation.level=read_committed} see it. A row that was
 * read from Kafka keeps its message's key, headers, timestamp and order, except where a column is chosen instead. A
 * chosen column stays in the value too, if the format takes it.
 */
public final class KafkaSink implements TransactionalSink {
    private static final long serialVersionUID = 1L;

    private final Connection connection;
    private final String topic;
    private final MessageLayout layout;

    KafkaSink(Connection connection, String topic, MessageLayout layout) {
        this.connection = connection;
        this.topic = topic;
        this.layout = layout;
    }

    /** How a row becomes a message's value. */
    public KafkaSink format(Format valueFormat) {
        return with(layout.withFormat(Objects.requireNonNull(valueFormat)));
    }

    /** Takes the key from a column: a string or binary as it is, and another type as its text. It picks the partition. */
    public KafkaSink keyFrom(String column) {
        return with(layout.with(Part.KEY, column));
    }

    /** Encodes the key from the columns that this format takes, as in {@code Json.of("id long")}. */
    public KafkaSink keyFrom(Format keyFormat) {
        return with(layout.withKeyFormat(keyFormat));
    }

    /**
     * Writes rows as changes of their key: a delete becomes a tombstone, and the columns that describe changes stay out of
     * the value. A key of one column is written as {@link #keyFrom(String)} does it. One of several needs {@link
     * #keyFrom(Format)}, whose format is then given only those.
     *
     * @param keys top-level columns; if none, the source's own key
     */
    public KafkaSink upsert(String... keys) {
        return with(layout.upserting(Upsert.by(keys)));
    }

    @Override
    public Optional<Upsert> upserting() {
        return Optional.ofNullable(layout.upsert());
    }

    /** Takes headers from a map, or a list of two-field structs, whose names are strings and values string or binary. */
    public KafkaSink headersFrom(String column) {
        return with(layout.with(Part.HEADERS, column));
    }

    /** Takes the timestamp from a column, cut to Kafka's milliseconds. Null means the time of writing. */
    public KafkaSink timestampFrom(String column) {
        return with(layout.with(Part.TIMESTAMP, column));
    }

    /** Takes the partition from a column. Null leaves the choice to the sink. */
    public KafkaSink partitionFrom(String column) {
        return with(layout.with(Part.PARTITION, column));
    }

    /** Keeps nothing of a source message but its row: not its key, headers, timestamp or partition, and no tombstone. */
    public KafkaSink rowsOnly() {
        return with(layout.withoutRelaying());
    }

    @Override
    public SinkCommitter openCommitter(String pipeline, Schema input) {
        MessageLayout placed = layout.forTopic(topic);
        placed.check(input);
        return new KafkaCommitter(new Destination(connection, topic, pipeline), placed, input);
    }

    @Override
    public SinkCommitter openPositions(String pipeline) {
        return new KafkaCommitter(new Destination(connection, topic, pipeline), layout, new Schema());
    }

    @Override
    public String toString() {
        return "topic '" + topic + "' of " + connection + layout;
    }

    MessageSink.Appender openAppender() {
        if (!layout.equals(MessageLayout.DEFAULT)) {
            throw new PipelineException("Dead letters go to topic '" + topic + "' as they arrived. Give it no format.");
        }
        return new TopicAppender(connection, topic);
    }

    private KafkaSink with(MessageLayout newLayout) {
        return new KafkaSink(connection, topic, newLayout);
    }
}
