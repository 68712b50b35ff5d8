package dev.tidewater.kafka.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.column.Allowance;
import dev.tidewater.kafka.internal.fetch.Cluster;
import dev.tidewater.kafka.internal.fetch.Feed;
import dev.tidewater.kafka.internal.fetch.Fetched;
import dev.tidewater.kafka.internal.fetch.Fetcher;
import dev.tidewater.kafka.internal.fetch.Lookups;
import dev.tidewater.kafka.internal.fetch.Unpacker;
import dev.tidewater.spi.Durations;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.spi.TransientException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads ranges of partitions. It joins no group and stores no offset. */
public final class KafkaReader implements SplitReader {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaReader.class);
    /** How many times {@link Connection#patience()} a bounded range may stand still. */
    private static final int STALL_FACTOR = 4;
    /** Above the formats' limit, so that a message which is a little too large gets a dead letter with its bytes. */
    static final int LARGEST_MESSAGE = 2 * Allowance.RECORD_BYTES;

    private final Connection connection;
    private final boolean skipsLostOffsets;
    private final MessageHandler handler;
    private final int largestMessage;
    private final Fetcher fetcher;
    private final Unpacker unpacker;
    private final Map<TopicPartition, Cursor> cursors = new HashMap<>();

    /** The one whose response the unpacker has open. */
    private @Nullable Cursor unpacking;

    private boolean progressed;
    private boolean stalled;
    private long stalledSinceNanos;

    /** Takes whether a coordinator is there to learn from a message that has more than the known columns. */
    public KafkaReader(Connection connection, Decoding decoding, boolean canLearn, boolean skipsLostOffsets) {
        // The coordinator could not learn from a message that is too large for its own heap.
        this(
                connection,
                new Batches(decoding, canLearn),
                skipsLostOffsets,
                canLearn ? Math.min(connection.largestMessageAtOrigin(), LARGEST_MESSAGE) : LARGEST_MESSAGE);
    }

    KafkaReader(Connection connection, MessageHandler handler, boolean skipsLostOffsets, int largestMessage) {
        this.connection = connection;
        this.skipsLostOffsets = skipsLostOffsets;
        this.handler = handler;
        this.largestMessage = largestMessage;
        try {
            ConsumerConfig config = connection.fetchConfig();
            this.unpacker = new Unpacker(config.getBoolean(ConsumerConfig.CHECK_CRCS_CONFIG), largestMessage);
            this.fetcher = new Fetcher(config, this::checkIdentity);
        } catch (KafkaException e) {
            throw Faults.ofSetUp(connection, e);
        }
    }

    @Override
    public void assign(List<SplitRange> ranges) {
        for (SplitRange range : ranges) {
            Cursor cursor = new Cursor(range);
            if (cursors.putIfAbsent(cursor.split.partition(), cursor) != null) {
                throw new IllegalArgumentException("This reader is still reading " + cursor.id);
            }
            fetcher.add(cursor.feed);
        }
        stalled = false;
    }

    @Override
    public void poll(Duration timeout, Output output) {
        if (cursors.isEmpty()) {
            return;
        }
        try {
            if (unpacking == null) {
                unpacking = open(fetcher.next(timeout), output);
            }
            if (unpacking != null) {
                fetcher.keepUp();
                unpacking = deliver(unpacking, output);
            }
        } catch (KafkaException e) {
            throw Faults.of(connection, "reading messages", e);
        }
        checkProgress();
    }

    @Override
    public void close() {
        try (unpacker) {
            Connection.closeDespiteInterrupt(fetcher::close);
        }
    }

    private @Nullable Cursor open(@Nullable Fetched fetched, Output output) {
        if (fetched == null) {
            return null;
        }
        Cursor cursor = Objects.requireNonNull(cursors.get(fetched.feed().partition()));
        return switch (fetched.outcome()) {
            case BATCHES -> {
                unpacker.open(fetched, cursor.next, cursor.end);
                yield cursor;
            }
            case OUT_OF_RANGE -> {
                handleOutOfRange(cursor, output);
                yield null;
            }
            case TRUNCATED ->
                throw Faults.notTheSameSource(
                        "The log of " + cursor.id + " was truncated below offset " + cursor.next + " as it was read");
        };
    }

    /** Hands over one block of messages, and returns the cursor if the response has more. */
    private @Nullable Cursor deliver(Cursor cursor, Output output) {
        boolean wanted = handler.handle(cursor.id, unpacker.next(), output);
        Unpacker.Oversized oversized = unpacker.oversized();
        if (oversized != null) {
            String reason = "the message has " + oversized.bytes() + " bytes, and " + (largestMessage >> 20)
                    + " MiB is the limit in this heap. To raise it, raise -Xmx";
            output.reject(new BadRecordException(reason).at(cursor.id, oversized.offset()), null);
        }
        moveTo(cursor, wanted ? unpacker.reached() : cursor.end, output);
        if (wanted && unpacker.hasMore()) {
            return cursor;
        }
        unpacker.close();
        return null;
    }

    private void moveTo(Cursor cursor, long next, Output output) {
        if (next > cursor.next) {
            cursor.next = next;
            output.advance(cursor.id, next);
            progressed |= cursor.isBounded();
        }
        if (cursor.next == cursor.end) {
            cursors.remove(cursor.split.partition());
            fetcher.remove(cursor.feed);
        }
    }

    private void handleOutOfRange(Cursor cursor, Output output) {
        TopicPartition partition = cursor.split.partition();
        long first;
        long end;
        try (Brokers brokers = new Brokers(connection)) {
            first = brokers.offset(partition, Lookups.EARLIEST);
            end = brokers.offset(partition, Lookups.LATEST);
            // A recreated topic looks like either case below, and must not be skipped into.
            checkIdentity(partition, brokers.describe(List.of(partition.topic())));
        }
        if (cursor.next >= first) {
            throw Faults.pastTheEnd(cursor.id, cursor.next, end);
        }
        if (!skipsLostOffsets) {
            throw Faults.lost(cursor.id, cursor.next, first);
        }
        long resumed = Math.min(first, cursor.end);
        LOG.warn("{}. Going on without them.", Faults.gap(cursor.id, cursor.next, resumed));
        output.count(Counter.LOST_OFFSETS, resumed - cursor.next);
        moveTo(cursor, resumed, output);
        cursor.feed.resumeAt(resumed);
    }

    private void checkIdentity(TopicPartition partition, Cluster cluster) {
        Identity.checkSplit(Objects.requireNonNull(cursors.get(partition)).split, connection, cluster);
    }

    // The clock starts at the first poll that brings nothing, so that a slow sink is not taken for an outage.
    private void checkProgress() {
        boolean wasStalled = stalled;
        stalled = !progressed;
        progressed = false;
        if (!stalled || !wasStalled) {
            stalledSinceNanos = System.nanoTime();
            return;
        }
        Duration limit = connection.patience().multipliedBy(STALL_FACTOR);
        if (System.nanoTime() - stalledSinceNanos < limit.toNanos()) {
            return;
        }
        for (Cursor cursor : cursors.values()) {
            if (cursor.isBounded()) {
                throw new TransientException(
                        connection + " has sent nothing for " + Durations.describe(limit) + ", and " + cursor.id
                                + " is at offset " + cursor.next + " of " + cursor.end
                                + ". A broker is down, or a transaction is still open there.",
                        null);
            }
        }
        stalled = false;
    }

    /** How far one range has been read. */
    private static final class Cursor {
        final PartitionSplit split;
        final String id;
        final long end;
        final Feed feed;
        long next;

        Cursor(SplitRange range) {
            split = (PartitionSplit) range.split();
            id = split.id();
            end = range.to();
            next = range.from();
            feed = new Feed(split.partition(), Identity.toUuid(split.topicId()), next, end);
        }

        boolean isBounded() {
            return end != SplitRange.ENDLESS;
        }
    }
}
