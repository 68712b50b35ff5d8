package dev.tidewater.kafka.internal;

import dev.tidewater.Counter;
import dev.tidewater.spi.Durations;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.spi.TransientException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads ranges of partitions with one consumer, which joins no group and stores no offset. */
public final class KafkaReader implements SplitReader {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaReader.class);
    /** How many times {@link Connection#patience()} a bounded range may stand still. */
    private static final int STALL_FACTOR = 4;

    private final Connection connection;
    private final boolean skipsLostOffsets;
    private final MessageHandler handler;
    private final IdentityGuard guard;
    private final Consumer<ByteBuffer, ByteBuffer> consumer;
    private final Map<TopicPartition, Cursor> cursors = new HashMap<>();

    /** What the consumer has returned and the guard has not yet confirmed. */
    private @Nullable ConsumerRecords<ByteBuffer, ByteBuffer> held;

    private boolean anyFinished;
    private boolean progressed;
    private boolean stalled;
    private long stalledSinceNanos;

    /** Takes whether a coordinator is there to learn from a message that has more than the known columns. */
    public KafkaReader(Connection connection, Decoding decoding, boolean canLearn, boolean skipsLostOffsets) {
        this(connection, new Batches(decoding, canLearn), skipsLostOffsets);
    }

    KafkaReader(Connection connection, MessageHandler handler, boolean skipsLostOffsets) {
        this.connection = connection;
        this.skipsLostOffsets = skipsLostOffsets;
        this.handler = handler;
        this.guard = new IdentityGuard(connection);
        try {
            this.consumer = connection.openConsumer(guard.listener());
        } catch (RuntimeException e) {
            guard.close();
            throw e;
        }
    }

    @Override
    public void assign(List<SplitRange> ranges) {
        List<Cursor> added = ranges.stream().map(Cursor::new).toList();
        for (Cursor cursor : added) {
            if (cursors.putIfAbsent(cursor.split.partition(), cursor) != null) {
                throw new IllegalArgumentException("This reader is still reading " + cursor.id);
            }
        }
        fetchOnlyTheCursors();
        added.forEach(cursor -> consumer.seek(cursor.split.partition(), cursor.next));
        stalled = false;
    }

    @Override
    public void poll(Duration timeout, Output output) {
        if (cursors.isEmpty()) {
            return;
        }
        try {
            ConsumerRecords<ByteBuffer, ByteBuffer> polled = held == null ? fetch(timeout, output) : held;
            held = guard.confirm(timeout) ? null : polled;
            if (held == null) {
                deliver(polled, output);
            }
        } catch (KafkaException e) {
            throw Faults.of(connection, "reading messages", e);
        }
        checkProgress();
    }

    @Override
    public void close() {
        Connection.closeDespiteInterrupt(() -> {
            try (guard) {
                consumer.close(CloseOptions.timeout(Duration.ZERO));
            }
        });
    }

    private ConsumerRecords<ByteBuffer, ByteBuffer> fetch(Duration timeout, Output output) {
        try {
            return consumer.poll(timeout);
        } catch (OffsetOutOfRangeException e) {
            handleOutOfRange(e, timeout, output);
            return ConsumerRecords.empty();
        } catch (OutOfMemoryError e) {
            throw Faults.outOfMemory(connection, e);
        }
    }

    private void deliver(ConsumerRecords<ByteBuffer, ByteBuffer> polled, Output output) {
        for (TopicPartition partition : polled.partitions()) {
            read(cursorOf(partition), polled.records(partition), output);
        }
        // The consumer's position also passes what gives no message: markers, aborted and compacted offsets.
        for (Map.Entry<TopicPartition, OffsetAndMetadata> position :
                polled.nextOffsets().entrySet()) {
            moveTo(cursorOf(position.getKey()), position.getValue().offset(), output);
        }
        if (anyFinished) {
            anyFinished = false;
            cursors.values().removeIf(Cursor::isFinished);
            fetchOnlyTheCursors();
        }
    }

    private void read(Cursor cursor, List<ConsumerRecord<ByteBuffer, ByteBuffer>> messages, Output output) {
        int end = messages.size();
        while (end > 0 && messages.get(end - 1).offset() >= cursor.end) {
            end--;
        }
        if (!handler.handle(cursor.id, messages.subList(0, end), output)) {
            moveTo(cursor, cursor.end, output);
        } else if (!messages.isEmpty()) {
            moveTo(cursor, messages.get(messages.size() - 1).offset() + 1, output);
        }
    }

    private void moveTo(Cursor cursor, long offset, Output output) {
        long next = Math.min(offset, cursor.end);
        if (next > cursor.next) {
            cursor.next = next;
            output.advance(cursor.id, next);
            anyFinished |= cursor.isFinished();
            progressed |= cursor.isBounded();
        }
    }

    /** Deals with positions outside their logs. If the brokers do not answer, the next fetch brings us back here. */
    private void handleOutOfRange(OffsetOutOfRangeException fault, Duration timeout, Output output) {
        Map<TopicPartition, Long> earliest;
        Map<TopicPartition, Long> ends;
        try {
            earliest = consumer.beginningOffsets(fault.partitions(), connection.patience());
            ends = consumer.endOffsets(fault.partitions(), connection.patience());
        } catch (TimeoutException e) {
            return;
        }
        // A recreated topic looks like either case below, and must not be skipped into.
        if (!guard.confirm(timeout)) {
            return;
        }
        for (TopicPartition partition : fault.partitions()) {
            Cursor cursor = cursorOf(partition);
            long first = Objects.requireNonNull(earliest.get(partition));
            if (fault instanceof LogTruncationException) {
                throw Faults.notTheSameSource(
                        "The log of " + cursor.id + " was truncated below offset " + cursor.next + " as it was read");
            }
            if (cursor.next >= first) {
                throw Faults.pastTheEnd(cursor.id, cursor.next, Objects.requireNonNull(ends.get(partition)));
            }
            if (!skipsLostOffsets) {
                throw Faults.lost(cursor.id, cursor.next, first);
            }
            long resumed = Math.min(first, cursor.end);
            LOG.warn("{}. Going on without them.", Faults.gap(cursor.id, cursor.next, resumed));
            output.count(Counter.LOST_OFFSETS, resumed - cursor.next);
            moveTo(cursor, resumed, output);
            consumer.seek(partition, first);
        }
    }

    private void fetchOnlyTheCursors() {
        guard.watch(cursors.values().stream().map(cursor -> cursor.split).toList());
        consumer.assign(List.copyOf(cursors.keySet()));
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

    private Cursor cursorOf(TopicPartition partition) {
        return Objects.requireNonNull(cursors.get(partition));
    }

    /** How far one range has been read. */
    private static final class Cursor {
        final PartitionSplit split;
        final String id;
        final long end;
        long next;

        Cursor(SplitRange range) {
            split = (PartitionSplit) range.split();
            id = split.id();
            end = range.to();
            next = range.from();
        }

        boolean isBounded() {
            return end != SplitRange.ENDLESS;
        }

        boolean isFinished() {
            return next == end;
        }
    }
}
