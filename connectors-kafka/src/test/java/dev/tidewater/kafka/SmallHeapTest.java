package dev.tidewater.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.BadRecordException;
import dev.tidewater.Pipeline;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.text.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SmallHeapTest {
    private static final int HEAP_MB = 64;

    @Test
    void aBatchThatInflatesPastTheHeapIsReadAndSuchAMessageIsRefused(@TempDir Path directory) {
        TestTopic manyMessages = zeros(200, 900_000);
        TestTopic oneMessage = zeros(1, (HEAP_MB + 16) << 20);

        try (JavaProcess reader = JavaProcess.of(Reader.class)
                .flags(JavaProcess.QUICK_START)
                .flags("-Xmx" + HEAP_MB + "m")
                .arguments(oneMessage.broker().bootstrapServers(), manyMessages.name(), oneMessage.name())
                .start(directory.resolve("reader.log"))) {
            reader.awaitSuccess(Duration.ofMinutes(2));

            assertThat(reader.log()).contains("read 200", oneMessage.split(0) + ", offset 0", "4 MiB is the limit");
        }
    }

    private static TestTopic zeros(int messages, int bytes) {
        TestTopic topic = TestTopic.create(1);
        int room = 200 << 20;
        Map<String, Object> oneBatch = Map.of(
                "compression.type", "zstd",
                "linger.ms", 20_000,
                "batch.size", room,
                "buffer.memory", room,
                "max.request.size", room);
        try (Producer<byte[], byte[]> producer = topic.broker().newProducer(oneBatch)) {
            byte[] value = new byte[bytes];
            for (int i = 0; i < messages; i++) {
                producer.send(new ProducerRecord<>(topic.name(), value));
            }
        }
        return topic;
    }

    static final class Reader {
        public static void main(String[] args) {
            System.out.println("read " + read(args[0], args[1]));
            try {
                read(args[0], args[2]);
            } catch (BadRecordException e) {
                System.out.println(e.getMessage());
            }
        }

        private static long read(String servers, String topic) {
            return EmbeddedEngine.create()
                    .parallelism(1)
                    .run(Pipeline.named(topic)
                            .read(Kafka.at(servers).topic(topic).format(Text.utf8()))
                            .filter("value = ''")
                            .write(MemorySink.create()))
                    .rowsRead();
        }
    }
}
