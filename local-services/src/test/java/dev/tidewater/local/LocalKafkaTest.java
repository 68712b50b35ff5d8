package dev.tidewater.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class LocalKafkaTest {
    @Test
    void aGroupReadsCommittedTransactionsOnly() {
        LocalKafka kafka = LocalKafka.shared();
        kafka.createTopic("payments", 1);
        try (Producer<byte[], byte[]> producer = kafka.newProducer(Map.of("transactional.id", "payer"))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(message("payments", "aborted"));
            producer.flush();
            producer.abortTransaction();
            producer.beginTransaction();
            producer.send(message("payments", "committed"));
            producer.commitTransaction();
        }
        assertThat(read(kafka, "payments", 1)).containsExactly("committed");
    }

    @Test
    void createsATopicWithItsPartitionsAndConfiguration() throws Exception {
        LocalKafka kafka = LocalKafka.shared();
        kafka.createTopic("compacted", 3, Map.of("cleanup.policy", "compact"));

        ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, "compacted");
        var configs = kafka.admin().describeConfigs(List.of(topic)).all().get();
        assertThat(configs.get(topic).get("cleanup.policy").value()).isEqualTo("compact");
        assertThat(kafka.producer().partitionsFor("compacted")).hasSize(3);
    }

    @Test
    void theSharedBrokerOutlivesItsUsers() throws Exception {
        LocalKafka.shared().close();
        assertThatThrownBy(LocalKafka.shared()::kill).hasMessageContaining("shared broker");
        assertThat(LocalKafka.shared().admin().describeCluster().nodes().get()).hasSize(1);
    }

    @Test
    void keepsItsDataAcrossAKillAndAcrossAClose(@TempDir Path directory) throws Exception {
        try (LocalKafka kafka = LocalKafka.start(directory)) {
            kafka.createTopic("kept", 1);
            kafka.producer().send(message("kept", "before")).get();
            kafka.kill();
            kafka.restart();
            kafka.producer().send(message("kept", "after")).get();
        }
        try (LocalKafka kafka = LocalKafka.start(directory)) {
            assertThat(read(kafka, "kept", 2)).containsExactly("before", "after");
        }
    }

    @Test
    void saysWhyABrokerDoesNotStart() {
        assertThatThrownBy(LocalKafka.options().property("num.partitions", "many")::start)
                .hasMessageContaining("Invalid value many for configuration num.partitions");
    }

    private static ProducerRecord<byte[], byte[]> message(String topic, String text) {
        return new ProducerRecord<>(topic, text.getBytes(UTF_8));
    }

    private static List<String> read(LocalKafka kafka, String topic, int atLeast) {
        Map<String, Object> config = Map.of(
                "bootstrap.servers",
                kafka.bootstrapServers(),
                "group.id",
                topic,
                "auto.offset.reset",
                "earliest",
                "isolation.level",
                "read_committed");
        List<String> values = new ArrayList<>();
        try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(List.of(topic));
            while (values.size() < atLeast) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
            }
        }
        return values;
    }
}
