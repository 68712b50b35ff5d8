package dev.tidewater.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidewater.local.LocalKafka;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class ChoresTest {
    private final Topics topics = new Topics(LocalKafka.shared());
    private final Kafka kafka = topics.kafka();
    private final String topic = Topics.newName();

    @Test
    void createsListsProducesAndTails() {
        assertThat(kafka.createTopic(topic, 3)).isTrue();
        assertThat(kafka.createTopic(topic, 3)).isFalse();
        assertThat(kafka.listTopics()).contains(topic).isSorted();
        assertThat(kafka.tail(topic, 5)).isEmpty();

        kafka.produce(topic, "one", "two", "three");

        assertThat(kafka.tail(topic, 2))
                .extracting(Message::offset, Message::value)
                .containsExactly(tuple(1L, "two"), tuple(2L, "three"));
    }

    @Test
    void tailMergesPartitionsByTimeAndReachesBackPastAbortedMessages() {
        kafka.createTopic(topic, 2);
        topics.send(topic, 0, 1000L, "a", "oldest");
        topics.send(topic, 1, 2000L, "b", "older");
        topics.send(topic, 0, 3000L, "a", null);
        try (Producer<byte[], byte[]> producer = topics.broker().newProducer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            producer.beginTransaction();
            for (int i = 0; i < 50; i++) {
                producer.send(new ProducerRecord<>(topic, 1, null, new byte[1]));
            }
            producer.flush();
            producer.abortTransaction();
        }
        topics.send(topic, 1, 4000L, null, "newest");
        topics.read(topic, 4);

        List<Message> tail = kafka.tail(topic, 3);

        assertThat(tail.subList(0, 2))
                .containsExactly(
                        new Message(1, 0, Instant.ofEpochMilli(2000), "b", "older"),
                        new Message(0, 1, Instant.ofEpochMilli(3000), "a", null));
        assertThat(tail).map(Message::value).containsExactly("older", null, "newest");
    }

    @Test
    void tailingAMissingTopicSaysSoAndCreatesNone() {
        assertThatThrownBy(() -> kafka.tail(topic, 1)).hasMessageContaining("has no topic '" + topic + "'");
        assertThat(kafka.listTopics()).doesNotContain(topic);
    }
}
