package dev.tidewater.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.RunResult;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.testkit.Eventually;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RelayTourTest {
    private static final int PARTITIONS = 3;

    private final LocalKafka broker = LocalKafka.shared();
    private final String in = "in-" + UUID.randomUUID();
    private final String out = "out-" + UUID.randomUUID();
    private final AtomicInteger sent = new AtomicInteger();

    @Test
    void aRelayThatIsKilledOnEachEngineLeavesEachMessageOnceAndInOrder(@TempDir Path scratch) throws Exception {
        broker.createTopic(in, PARTITIONS);
        broker.createTopic(out, PARTITIONS);
        Random random = new Random(1);
        try (Repeating producer = new Repeating(Duration.ofMillis(2), this::send)) {
            for (EngineJvm engine : EngineJvm.values()) {
                Path stopFile = scratch.resolve("stop");
                JavaProcess process = engine.command(RelayStream.class, scratch)
                        .arguments(engine.toString(), broker.bootstrapServers(), in, out, stopFile.toString())
                        .start(scratch.resolve(engine + ".log"));
                try (StreamProcess stream = new StreamProcess(process, stopFile)) {
                    stream.awaitCommit();
                    Thread.sleep(300 + random.nextInt(700));
                    assertThat(process.isAlive()).as(process.log()).isTrue();
                }
            }
        }
        broker.producer().flush();

        RunResult last = EmbeddedEngine.create().run(RelayStream.pipeline(broker.bootstrapServers(), in, out));

        assertThat(last.rowsWritten()).isLessThan(sent.get());
        Eventually.until("every message can be read", () -> read(out).size() >= sent.get());
        assertThat(read(out))
                .isEqualTo(read(in).stream()
                        .map(line -> line.replace("message", "MESSAGE"))
                        .toList())
                .hasSize(sent.get());
    }

    /** Every tenth message is a tombstone. */
    private void send() {
        int n = sent.getAndIncrement();
        byte[] value = n % 10 == 0 ? null : ("message " + n).getBytes(UTF_8);
        List<Header> headers = List.of(new RecordHeader("h" + n, null));
        broker.producer()
                .send(new ProducerRecord<>(in, n % PARTITIONS, (long) n, ("k" + n).getBytes(UTF_8), value, headers));
    }

    /** The committed messages, by partition and offset, as Kafka's own consumer gives them. */
    private List<String> read(String topic) {
        Map<String, Object> config =
                Map.of("bootstrap.servers", broker.bootstrapServers(), "isolation.level", "read_committed");
        List<String> lines = new ArrayList<>();
        try (Consumer<String, String> consumer =
                new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            for (int index = 0; index < PARTITIONS; index++) {
                TopicPartition partition = new TopicPartition(topic, index);
                consumer.assign(List.of(partition));
                consumer.seek(partition, 0);
                long end = consumer.endOffsets(List.of(partition)).get(partition);
                while (consumer.position(partition) < end) {
                    consumer.poll(Duration.ofMillis(50))
                            .forEach(found -> lines.add(partition.partition() + " " + found.timestamp() + " "
                                    + found.key() + " " + found.headers() + " " + found.value()));
                }
            }
        }
        return lines;
    }
}
