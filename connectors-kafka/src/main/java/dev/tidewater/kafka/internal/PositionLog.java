package dev.tidewater.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.PipelineException;
import dev.tidewater.kafka.internal.fetch.Lookups;
import dev.tidewater.spi.Durations;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.TransientException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads a positions topic. Every read goes up to the high watermark, and so waits for open transactions to end: the
 * last stable offset can hide a later one that is committed.
 */
final class PositionLog implements AutoCloseable {
    private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);
    // A reader that has been away may have missed tombstones that compaction has since removed.
    private static final Duration LONGEST_ABSENCE = Duration.ofMinutes(1);

    private final Connection connection;
    private final Brokers brokers;
    private final String topic;
    private final Consumer<ByteBuffer, ByteBuffer> consumer;
    private final Map<String, Lease> leases = new HashMap<>();
    private final Map<String, String> progress = new HashMap<>();
    private final long[] next = new long[PositionRecords.PARTITIONS];
    private @Nullable Position head;
    private long rewoundNanos = System.nanoTime();

    PositionLog(Destination destination, Brokers brokers) {
        this.connection = destination.connection();
        this.brokers = brokers;
        this.topic = destination.positionsTopic();
        this.consumer = connection.openLogReader(IsolationLevel.READ_COMMITTED);
    }

    /** Forgets all, so that the next reads start from the beginning. */
    void rewind() {
        head = null;
        leases.clear();
        progress.clear();
        Arrays.fill(next, 0);
        rewoundNanos = System.nanoTime();
    }

    /** Rewinds if what has been read may be out of date. Call it before a series of reads. */
    void rewindIfOld() {
        if (System.nanoTime() - rewoundNanos > LONGEST_ABSENCE.toNanos()) {
            rewind();
        }
    }

    /** Brings one partition up to date. */
    void read(int partition) {
        if (!tryRead(partition, connection.patience())) {
            throw new TransientException(
                    connection + " has not sent all of topic '" + topic + "' in "
                            + Durations.describe(connection.patience())
                            + ". A broker is down, or a transaction is still open there.",
                    null);
        }
    }

    /** As {@link #read}, but returns false if the end is not reached in this time. */
    boolean tryRead(int partition, Duration limit) {
        TopicPartition log = new TopicPartition(topic, partition);
        long end = brokers.offset(log, Lookups.LATEST);
        try {
            if (next[partition] < end) {
                consumer.assign(List.of(log));
                if (next[partition] == 0) {
                    consumer.seekToBeginning(List.of(log));
                } else {
                    consumer.seek(log, next[partition]);
                }
            }
            long movedNanos = System.nanoTime();
            while (next[partition] < end && System.nanoTime() - movedNanos < limit.toNanos()) {
                consumer.poll(POLL_TIMEOUT).forEach(this::apply);
                long position = consumer.position(log, connection.patience());
                movedNanos = position > next[partition] ? System.nanoTime() : movedNanos;
                next[partition] = position;
            }
        } catch (OffsetOutOfRangeException e) {
            throw new PipelineException(
                    "Topic '" + topic + "' holds the pipeline's position, and records have been deleted from it."
                            + Faults.HOW_TO_RESET,
                    e);
        } catch (KafkaException e) {
            throw Faults.of(connection, "reading the position in topic '" + topic + "'", e);
        }
        return next[partition] >= end;
    }

    Optional<Position> head() {
        return Optional.ofNullable(head);
    }

    /** The leases that have not been given up, by holder. */
    Map<String, Lease> leases() {
        return Map.copyOf(leases);
    }

    SourcePosition source() {
        Map<String, Long> offsets = new HashMap<>();
        entries(PositionRecords.OFFSET).forEach((split, offset) -> offsets.put(split, Long.valueOf(offset)));
        return new SourcePosition(entries(PositionRecords.IDENTITY), offsets);
    }

    @Override
    public void close() {
        Connection.closeDespiteInterrupt(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
    }

    private Map<String, String> entries(String prefix) {
        Map<String, String> entries = new HashMap<>();
        progress.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                entries.put(key.substring(prefix.length()), value);
            }
        });
        return entries;
    }

    private void apply(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
        String key = record.key() == null ? "" : text(record.key());
        ByteBuffer value = record.value();
        if (record.partition() == PositionRecords.PROGRESS) {
            progress.compute(key, (same, old) -> value == null ? null : text(value));
        } else if (key.equals(PositionRecords.HEAD)) {
            head = value == null ? null : Position.fromJson(text(value));
        } else if (key.startsWith(PositionRecords.LEASE)) {
            leases.compute(
                    key.substring(PositionRecords.LEASE.length()),
                    (holder, old) -> value == null ? null : Lease.read(value, record.offset()));
        }
    }

    private static String text(ByteBuffer bytes) {
        return UTF_8.decode(bytes).toString();
    }
}
