package dev.tidewater.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidewater.local.LocalKafka;
import dev.tidewater.testkit.Eventually;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.assertj.core.groups.Tuple;

/** Writes and reads a broker's topics with Kafka's own clients. */
record Topics(LocalKafka broker) {
    Kafka kafka() {
        return Kafka.at(broker.bootstrapServers());
    }

    static String newName() {
        return "topic-" + UUID.randomUUID();
    }

    String create(int partitions) {
        return create(partitions, Map.of());
    }

    String create(int partitions, Map<String, String> config) {
        String name = newName();
        broker.createTopic(name, partitions, config);
        return name;
    }

    Set<String> names() {
        return broker.admin()
                .listTopics()
                .names()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    void delete(String topic) {
        broker.admin()
                .deleteTopics(List.of(topic))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        Eventually.until(topic + " is gone", () -> !names().contains(topic));
    }

    void send(String topic, Integer partition, Long timestamp, String key, String value, Header... headers) {
        broker.producer()
                .send(new ProducerRecord<>(topic, partition, timestamp, bytes(key), bytes(value), List.of(headers)));
        broker.producer().flush();
    }

    /** What a consumer of committed messages sees now, by partition and offset. */
    List<ConsumerRecord<String, String>> read(String topic) {
        Map<String, Object> config = Map.of(
                "bootstrap.servers", broker.bootstrapServers(),
                "isolation.level", "read_committed",
                "allow.auto.create.topics", "false",
                "fetch.max.wait.ms", "5");
        List<ConsumerRecord<String, String>> messages = new ArrayList<>();
        try (Consumer<String, String> consumer =
                new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList();
            consumer.assign(partitions);
            if (!partitions.isEmpty()) {
                consumer.seekToBeginning(partitions);
            }
            consumer.endOffsets(partitions).forEach((partition, end) -> {
                while (consumer.position(partition) < end) {
                    consumer.poll(Duration.ofMillis(20)).forEach(messages::add);
                }
            });
        }
        messages.sort(Comparator.comparing(ConsumerRecord::partition));
        return messages;
    }

    /** Waits for this many messages, since they appear a moment after their commit has returned. */
    List<ConsumerRecord<String, String>> read(String topic, int count) {
        Eventually.until(
                topic + " has " + count + " messages", () -> read(topic).size() >= count);
        return read(topic);
    }

    List<String> values(String topic, int count) {
        return read(topic, count).stream().map(ConsumerRecord::value).toList();
    }

    /** The partition, timestamp, key, value and headers. */
    static Tuple parts(ConsumerRecord<String, String> message) {
        List<Header> headers = List.of(message.headers().toArray());
        return tuple(message.partition(), message.timestamp(), message.key(), message.value(), headers);
    }

    static Header header(String name, String value) {
        return new RecordHeader(name, bytes(value));
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }
}
