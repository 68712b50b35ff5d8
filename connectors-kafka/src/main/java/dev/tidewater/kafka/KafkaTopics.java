package dev.tidewater.kafka;

import dev.tidewater.Format;
import dev.tidewater.PipelineException;
import dev.tidewater.kafka.internal.Bound;
import dev.tidewater.kafka.internal.Connection;
import dev.tidewater.kafka.internal.Decoding;
import dev.tidewater.kafka.internal.Deletes;
import dev.tidewater.kafka.internal.ExtraColumn;
import dev.tidewater.kafka.internal.KafkaEnumerator;
import dev.tidewater.kafka.internal.KafkaReader;
import dev.tidewater.kafka.internal.MessageLayout;
import dev.tidewater.kafka.internal.Span;
import dev.tidewater.kafka.internal.Study;
import dev.tidewater.kafka.internal.Tombstones;
import dev.tidewater.kafka.internal.TopicSelection;
import dev.tidewater.spi.ChangeSource;
import dev.tidewater.spi.EvolvingSource;
import dev.tidewater.spi.Lanes;
import dev.tidewater.spi.MessageSink;
import dev.tidewater.spi.SeekableSource;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.spi.TransactionalSink;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Kafka topics as a source, or one topic as a {@linkplain KafkaSink sink}. It is immutable: each method returns a changed copy.
 *
 * <pre>{@code
 * kafka.topic("clicks")
 *         .format(Json.of("user_id long, url string"))
 *         .withMetadata(Metadata.PARTITION, Metadata.OFFSET)
 *         .startAt(Instant.parse("2026-03-01T00:00:00Z"));
 * }</pre>
 *
 * <p>A pipeline starts at the earliest offsets unless a {@code startAt} method says otherwise. That choice holds for
 * its first run only: later runs resume from the position in the sink, and a partition that is new by then is read from
 * its beginning. An {@code endAt} method makes the stream end by itself.
 */
public final class KafkaTopics implements EvolvingSource, ChangeSource, SeekableSource, TransactionalSink, MessageSink {
    private static final long serialVersionUID = 1L;
    private static final String COLUMN_PREFIX = "kafka_";
    private static final long SAMPLE = 10_000;
    private static final String KEY_COLUMN = COLUMN_PREFIX + "key";

    private final Connection connection;
    private final TopicSelection topics;
    private final @Nullable Format format;
    private final List<ExtraColumn> extras;
    private final Span span;
    private final Deletes deletes;
    private final @Nullable Lanes lanes;
    // What a coordinator has learned. Without one, the first messages are sampled once.
    private final @Nullable Map<String, String> learned;
    private volatile @Nullable Decoding decoding;

    KafkaTopics(Connection connection, TopicSelection topics) {
        this(connection, topics, null, List.of(), Span.EVERYTHING, Deletes.DEFAULT);
    }

    private KafkaTopics(
            Connection connection,
            TopicSelection topics,
            @Nullable Format format,
            List<ExtraColumn> extras,
            Span span,
            Deletes deletes) {
        this(connection, topics, format, extras, span, deletes, null, null);
    }

    private KafkaTopics(
            Connection connection,
            TopicSelection topics,
            @Nullable Format format,
            List<ExtraColumn> extras,
            Span span,
            Deletes deletes,
            @Nullable Lanes lanes,
            @Nullable Map<String, String> learned) {
        this.deletes = deletes;
        this.lanes = lanes;
        this.learned = learned;
        this.connection = connection;
        this.topics = topics;
        this.format = format;
        this.extras = extras;
        this.span = span;
    }

    /**
     * How a message's value becomes a row, or a row a value. A message without a value, a tombstone, deletes its key's
     * row from a sink that upserts, and gives no row to any other.
     */
    public KafkaTopics format(Format valueFormat) {
        return new KafkaTopics(connection, topics, Objects.requireNonNull(valueFormat), extras, span, deletes);
    }

    /**
     * How a message's key gives the columns of the upsert key, by which a tombstone deletes. By default that is the format
     * given to {@link #withKey(Format)}, or else a JSON object, plain text for one column, or a key of the values' registry.
     * A message whose key does not give its own row's upsert key is a bad record.
     */
    public KafkaTopics keyFormat(Format keyFormat) {
        return new KafkaTopics(
                connection, topics, format, extras, span, new Deletes(deletes.ignored(), keyFormat.forKeys()));
    }

    /** Lets no tombstone delete a row from a sink that upserts. Messages' keys then need not be the upsert key. */
    public KafkaTopics ignoreTombstones() {
        return new KafkaTopics(connection, topics, format, extras, span, new Deletes(true, deletes.keyFormat()));
    }

    /** Adds the key as {@code kafka_key string}. A key that is not UTF-8 is a bad record. */
    public KafkaTopics withKey() {
        return withKey(KEY_COLUMN);
    }

    /** As {@link #withKey()}, under this name. */
    public KafkaTopics withKey(String column) {
        return with(new ExtraColumn.TextKey(column));
    }

    /** Adds the key as {@code kafka_key}, a struct of the format's fields that is null for a message without a key. */
    public KafkaTopics withKey(Format keyFormat) {
        return withKey(keyFormat, KEY_COLUMN);
    }

    /** As {@link #withKey(Format)}, under this name. */
    public KafkaTopics withKey(Format keyFormat, String column) {
        return with(new ExtraColumn.DecodedKey(column, keyFormat.forKeys()));
    }

    /** Adds the key as {@code kafka_key binary}. */
    public KafkaTopics withBinaryKey() {
        return withBinaryKey(KEY_COLUMN);
    }

    /** As {@link #withBinaryKey()}, under this name. */
    public KafkaTopics withBinaryKey(String column) {
        return with(new ExtraColumn.BinaryKey(column));
    }

    /** Adds columns after the value's, named {@code kafka_partition}, {@code kafka_offset} and so on. */
    public KafkaTopics withMetadata(Metadata... fields) {
        KafkaTopics result = this;
        for (Metadata field : fields) {
            result = result.withMetadata(field, COLUMN_PREFIX + field.name().toLowerCase(Locale.ROOT));
        }
        return result;
    }

    /** Adds one column under this name. */
    public KafkaTopics withMetadata(Metadata field, String column) {
        return with(
                switch (field) {
                    case TOPIC -> new ExtraColumn.Topic(column);
                    case PARTITION -> new ExtraColumn.Partition(column);
                    case OFFSET -> new ExtraColumn.Offset(column);
                    case TIMESTAMP -> new ExtraColumn.Timestamp(column);
                    case HEADERS -> new ExtraColumn.Headers(column);
                });
    }

    /** Starts at the oldest message that each partition holds. This is the default. */
    @Override
    public KafkaTopics startAtEarliest() {
        return with(span.startingAt(new Bound.Earliest()));
    }

    /** Starts after what the partitions hold at the first run. */
    @Override
    public KafkaTopics startAtLatest() {
        return with(span.startingAt(new Bound.Latest()));
    }

    /** Starts each partition at its first message with this timestamp or a later one. A future time is refused. */
    @Override
    public KafkaTopics startAt(Instant time) {
        return with(span.startingAt(new Bound.Time(time)));
    }

    /**
     * Starts at these offsets, by partition: {@code Map.of("clicks-0", 120L)}. A partition that is not named starts at
     * its earliest. An offset outside its partition's log is refused.
     */
    @Override
    public KafkaTopics startAt(Map<String, Long> offsets) {
        return with(span.startingAt(new Bound.Offsets(offsets)));
    }

    /**
     * Starts where a consumer group stands, to take over from another program. A partition for which the group has no
     * offset starts at its earliest; a group that has none at all is refused.
     */
    public KafkaTopics startAtGroup(String group) {
        return with(span.startingAt(new Bound.Group(Objects.requireNonNull(group, "group"))));
    }

    /**
     * Copies the offsets to this consumer group after each commit, so that lag dashboards show the pipeline. The group
     * must have no members. It is never read back, and a failure to write it is only logged.
     */
    public KafkaTopics mirrorOffsetsTo(String group) {
        return with(span.mirroredTo(Objects.requireNonNull(group, "group")));
    }

    /** Ends after what the partitions hold when the run starts. */
    public KafkaTopics endAtLatest() {
        return with(span.endingAt(new Bound.Latest()));
    }

    /** Ends each partition before its first message with this timestamp or a later one. A future time is refused. */
    public KafkaTopics endAt(Instant time) {
        return with(span.endingAt(new Bound.Time(time)));
    }

    /**
     * Ends before these offsets, by partition: {@code Map.of("clicks-0", 500L)}. A partition that is not named ends
     * after what it holds when the run starts. An offset outside its partition's log is refused.
     */
    public KafkaTopics endAt(Map<String, Long> offsets) {
        return with(span.endingAt(new Bound.Offsets(offsets)));
    }

    /**
     * Goes on at the earliest offset when Kafka has deleted messages before they were read. Each gap is logged as a
     * warning and counted in {@link dev.tidewater.Counter#LOST_OFFSETS}. Without this, the run fails.
     */
    public KafkaTopics skipLostOffsets() {
        return with(span.skippingLostOffsets());
    }

    /**
     * This one topic as a sink, whose options the methods below are short for.
     *
     * @throws PipelineException if there are several topics, or an option for reading is set
     */
    public KafkaSink asSink() {
        if (!(topics instanceof TopicSelection.Named named) || named.names().size() != 1) {
            throw new PipelineException("A Kafka sink is one topic, and cannot be " + topics + ".");
        }
        if (!extras.isEmpty() || !span.equals(Span.EVERYTHING)) {
            throw new PipelineException("The options withKey, withMetadata, startAt, endAt and skipLostOffsets are for"
                    + " reading, and " + topics + " is a sink. For a key, use keyFrom(column).");
        }
        if (!deletes.equals(Deletes.DEFAULT)) {
            throw new PipelineException("The options keyFormat and ignoreTombstones are for reading, and " + topics
                    + " is a sink. For a key, use keyFrom(format).");
        }
        KafkaSink sink = new KafkaSink(connection, named.names().get(0), MessageLayout.DEFAULT);
        return format == null ? sink : sink.format(format);
    }

    /** See {@link KafkaSink#keyFrom(String)}. */
    public KafkaSink keyFrom(String column) {
        return asSink().keyFrom(column);
    }

    /** See {@link KafkaSink#keyFrom(Format)}. */
    public KafkaSink keyFrom(Format keyFormat) {
        return asSink().keyFrom(keyFormat);
    }

    /** See {@link KafkaSink#upsert(String...)}. */
    public KafkaSink upsert(String... keys) {
        return asSink().upsert(keys);
    }

    /** See {@link KafkaSink#headersFrom(String)}. */
    public KafkaSink headersFrom(String column) {
        return asSink().headersFrom(column);
    }

    /** See {@link KafkaSink#timestampFrom(String)}. */
    public KafkaSink timestampFrom(String column) {
        return asSink().timestampFrom(column);
    }

    /** See {@link KafkaSink#partitionFrom(String)}. */
    public KafkaSink partitionFrom(String column) {
        return asSink().partitionFrom(column);
    }

    /** See {@link KafkaSink#rowsOnly()}. */
    public KafkaSink rowsOnly() {
        return asSink().rowsOnly();
    }

    @Override
    public SinkCommitter openCommitter(String pipeline, Schema input) {
        return asSink().openCommitter(pipeline, input);
    }

    @Override
    public SinkCommitter openPositions(String pipeline) {
        return asSink().openPositions(pipeline);
    }

    @Override
    public Appender openAppender() {
        return asSink().openAppender();
    }

    /**
     * {@inheritDoc}
     *
     * <p>Where the format learns its columns, these are those of the first 10,000 messages of each partition.
     */
    @Override
    public Schema schema() {
        return schemas().stream().findFirst().orElseGet(Schema::new);
    }

    @Override
    public List<Schema> schemas() {
        return decoding().schemas();
    }

    @Override
    public boolean evolves() {
        return Decoding.evolves(requireFormat(), extras);
    }

    @Override
    public boolean mayLoseRecords() {
        return true;
    }

    @Override
    public boolean hasMovingStart() {
        return span.start() instanceof Bound.Latest || span.start() instanceof Bound.Group;
    }

    @Override
    public EvolvingSource inLanes(Lanes newLanes) {
        Format routed = format instanceof Tombstones tombstones ? tombstones.in(newLanes) : format;
        return new KafkaTopics(connection, topics, routed, extras, span, deletes, newLanes, learned);
    }

    @Override
    public KafkaTopics forUpserts(KeyColumns key) {
        return format(deletes.applyTo(requireFormat(), extras, key));
    }

    @Override
    public Set<String> metadataColumns() {
        return extras.stream().map(ExtraColumn::name).collect(Collectors.toSet());
    }

    @Override
    public EvolvingSource knowing(Map<String, String> identity) {
        return new KafkaTopics(connection, topics, format, extras, span, deletes, lanes, Map.copyOf(identity));
    }

    @Override
    public Map<String, String> learn(Map<String, String> identity, List<SplitRange> ranges, long mostPerRange) {
        return new Study(new Decoding(requireFormat(), extras, lanes, identity), mostPerRange).of(connection, ranges);
    }

    @Override
    public SplitEnumerator openEnumerator() {
        return new KafkaEnumerator(connection, topics, span);
    }

    @Override
    public SplitReader openReader() {
        return new KafkaReader(connection, decoding(), learned != null, span.skipsLostOffsets());
    }

    @Override
    public String toString() {
        List<String> parts = new ArrayList<>();
        parts.add(topics + " of " + connection + (format == null ? "" : " as " + format));
        extras.forEach(extra -> parts.add("with " + extra.name()));
        if (!span.equals(Span.EVERYTHING)) {
            parts.add(span.toString());
        }
        if (!deletes.equals(Deletes.DEFAULT)) {
            parts.add(deletes.toString());
        }
        return String.join(", ", parts);
    }

    private Decoding decoding() {
        Decoding found = decoding;
        if (found == null) {
            found = new Decoding(requireFormat(), extras, lanes, learned != null ? learned : sample());
            decoding = found;
        }
        return found;
    }

    private Map<String, String> sample() {
        if (!evolves()) {
            return Map.of();
        }
        try (SplitEnumerator splits = openEnumerator()) {
            return learn(Map.of(), splits.discover(Optional.empty()).backlog(), SAMPLE);
        }
    }

    private Format requireFormat() {
        if (format == null) {
            throw new PipelineException("No format is given for the Kafka " + topics
                    + ". Add one, such as .format(Json.of(\"id long, name string\")) or .format(Text.utf8()).");
        }
        return format;
    }

    private KafkaTopics with(ExtraColumn extra) {
        if (extra.name().isBlank()) {
            throw new IllegalArgumentException("A column needs a name");
        }
        List<ExtraColumn> more = new ArrayList<>(extras);
        more.add(extra);
        return new KafkaTopics(connection, topics, format, List.copyOf(more), span, deletes);
    }

    private KafkaTopics with(Span newSpan) {
        return new KafkaTopics(connection, topics, format, extras, newSpan, deletes);
    }
}
