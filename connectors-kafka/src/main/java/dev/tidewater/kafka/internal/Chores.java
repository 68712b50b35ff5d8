package dev.tidewater.kafka.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.kafka.Message;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Small jobs for setting up and checking a pipeline. Each connects, does its work and disconnects. */
public final class Chores {
    private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

    private Chores() {}

    public static boolean createTopic(Connection connection, String name, int partitions) {
        try (Brokers brokers = new Brokers(connection)) {
            return brokers.create(new NewTopic(name, Optional.of(partitions), Optional.empty()));
        }
    }

    public static List<String> listTopics(Connection connection) {
        try (Brokers brokers = new Brokers(connection)) {
            return List.copyOf(brokers.all().topics().keySet());
        }
    }

    public static void produce(Connection connection, String topic, List<String> messages) {
        try (Brokers brokers = new Brokers(connection);
                Sender sender = new Sender(connection, topic, Map.of())) {
            // One partition, so that they are read in this order.
            int partition = ThreadLocalRandom.current()
                    .nextInt(brokers.findOrCreate(topic).partitionCount());
            sender.sendAndWait(messages.stream()
                    .map(text -> new ProducerRecord<byte[], byte[]>(topic, partition, null, text.getBytes(UTF_8)))
                    .toList());
        }
    }

    public static List<Message> tail(Connection connection, String topic, int count) {
        try (Brokers brokers = new Brokers(connection)) {
            List<TopicPartition> partitions = brokers.existing(topic).partitions();
            Consumer<ByteBuffer, ByteBuffer> consumer = connection.openLogReader(connection.isolation());
            try {
                Map<TopicPartition, Long> starts = consumer.beginningOffsets(partitions, connection.patience());
                Map<TopicPartition, Long> ends = consumer.endOffsets(partitions, connection.patience());
                List<Deque<Message>> tails = new ArrayList<>();
                ends.forEach((partition, end) -> tails.add(
                        tail(connection, consumer, partition, starts.getOrDefault(partition, 0L), end, count)));
                return newest(tails, count);
            } catch (KafkaException e) {
                throw Faults.of(connection, "reading topic '" + topic + "'", e);
            } finally {
                Connection.closeDespiteInterrupt(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
            }
        }
    }

    /** Offsets have gaps, so it reads ever longer stretches, backwards, until it has enough. */
    private static Deque<Message> tail(
            Connection connection,
            Consumer<ByteBuffer, ByteBuffer> consumer,
            TopicPartition partition,
            long start,
            long end,
            int count) {
        Deque<Message> found = new ArrayDeque<>();
        consumer.assign(List.of(partition));
        long to = end;
        for (long stretch = 2L * count; to > start && found.size() < count; stretch *= 2) {
            long from = Math.max(start, to - stretch);
            Deque<Message> older = new ArrayDeque<>();
            consumer.seek(partition, from);
            long deadline = System.nanoTime() + connection.patience().toNanos();
            while (consumer.position(partition, connection.patience()) < to) {
                if (System.nanoTime() > deadline) {
                    throw new TimeoutException("no messages came from " + partition);
                }
                for (ConsumerRecord<ByteBuffer, ByteBuffer> record : consumer.poll(POLL_TIMEOUT)) {
                    deadline = System.nanoTime() + connection.patience().toNanos();
                    if (record.offset() < to) {
                        older.addLast(message(record));
                    }
                    if (older.size() + found.size() > count) {
                        older.removeFirst();
                    }
                }
            }
            older.descendingIterator().forEachRemaining(found::addFirst);
            to = from;
        }
        return found;
    }

    /** Merges by timestamp, and keeps each partition's own order where its timestamps disagree with it. */
    private static List<Message> newest(List<Deque<Message>> tails, int count) {
        Deque<Message> merged = new ArrayDeque<>();
        tails.removeIf(Deque::isEmpty);
        while (merged.size() < count && !tails.isEmpty()) {
            merged.addFirst(Collections.max(
                            tails, Comparator.comparing(tail -> tail.getLast().timestamp()))
                    .removeLast());
            tails.removeIf(Deque::isEmpty);
        }
        return List.copyOf(merged);
    }

    private static Message message(ConsumerRecord<ByteBuffer, ByteBuffer> record) {
        return new Message(
                record.partition(),
                record.offset(),
                Instant.ofEpochMilli(record.timestamp()),
                text(record.key()),
                text(record.value()));
    }

    private static @Nullable String text(@Nullable ByteBuffer bytes) {
        return bytes == null ? null : UTF_8.decode(bytes).toString();
    }
}
