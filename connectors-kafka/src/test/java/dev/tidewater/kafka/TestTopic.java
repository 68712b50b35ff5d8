package dev.tidewater.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.local.LocalKafka;
import dev.tidewater.text.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** A topic on a real broker, and the things that happen to topics. */
record TestTopic(LocalKafka broker, String name) {
    static final Duration LIMIT = Duration.ofSeconds(90);

    static TestTopic create(int partitions) {
        return create(LocalKafka.shared(), uniqueName(), partitions);
    }

    static TestTopic create(LocalKafka broker, String name, int partitions) {
        broker.createTopic(name, partitions);
        return new TestTopic(broker, name);
    }

    static String uniqueName() {
        return "t-" + UUID.randomUUID();
    }

    static Kafka sharedKafka() {
        return Kafka.at(LocalKafka.shared().bootstrapServers());
    }

    /** The texts of the numbers from one up to another. */
    static List<String> numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(Integer::toString).toList();
    }

    static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    static void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() > deadline) {
                throw new AssertionError("The condition did not come true in " + LIMIT);
            }
        }
    }

    static <T> T done(Future<T> future) {
        try {
            return future.get();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    Kafka kafka() {
        return Kafka.at(broker.bootstrapServers());
    }

    KafkaTopics source() {
        return source(kafka());
    }

    KafkaTopics source(Kafka kafka) {
        return kafka.topic(name).format(Text.utf8());
    }

    String split(int partition) {
        return name + "-" + partition;
    }

    TestTopic send(int partition, List<String> values) {
        return send(broker.producer(), partition, values);
    }

    TestTopic send(Producer<byte[], byte[]> producer, int partition, List<String> values) {
        var sent = values.stream()
                .map(value -> producer.send(new ProducerRecord<>(name, partition, null, bytes(value))))
                .toList();
        producer.flush();
        sent.forEach(TestTopic::done);
        return this;
    }

    TestTopic send(int partition, long timestamp, byte[] key, String value) {
        done(broker.producer().send(new ProducerRecord<>(name, partition, timestamp, key, bytes(value))));
        return this;
    }

    Producer<byte[], byte[]> transactionalProducer() {
        Producer<byte[], byte[]> producer =
                broker.newProducer(Map.of("transactional.id", uniqueName(), "transaction.timeout.ms", "600000"));
        producer.initTransactions();
        return producer;
    }

    /** Waits until all transactions on partition 0 have their markers, up to this offset. */
    void awaitStableOffset(long offset) {
        TopicPartition partition = new TopicPartition(name, 0);
        ListOffsetsOptions committed = new ListOffsetsOptions(IsolationLevel.READ_COMMITTED);
        await(() -> done(broker.admin()
                                .listOffsets(Map.of(partition, OffsetSpec.latest()), committed)
                                .partitionResult(partition))
                        .offset()
                >= offset);
    }

    void deleteBefore(int partition, long offset) {
        done(broker.admin()
                .deleteRecords(Map.of(new TopicPartition(name, partition), RecordsToDelete.beforeOffset(offset)))
                .all());
    }

    void growTo(int partitions) {
        done(broker.admin()
                .createPartitions(Map.of(name, NewPartitions.increaseTo(partitions)))
                .all());
    }

    void delete() {
        done(broker.admin().deleteTopics(List.of(name)).all());
        await(() -> !done(broker.admin().listTopics().names()).contains(name));
    }

    void recreateWith(List<String> values) {
        delete();
        broker.createTopic(name, 1);
        try (Producer<byte[], byte[]> producer = broker.newProducer(Map.of())) {
            send(producer, 0, values);
        }
    }
}
