package dev.tidewater.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.PipelineException;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.text.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SmallHeapTest {
    @Test
    void aPollThatOutgrowsTheHeapNamesThePropertyThatBoundsIt(@TempDir Path directory) {
        TestTopic topic = TestTopic.create(1);
        try (Producer<byte[], byte[]> producer = topic.broker().newProducer(Map.of("compression.type", "zstd"))) {
            for (int i = 0; i < 200; i++) {
                producer.send(new ProducerRecord<>(topic.name(), new byte[900_000]));
            }
        }

        try (JavaProcess reader = JavaProcess.of(Reader.class)
                .flags(JavaProcess.QUICK_START)
                .flags("-Xmx64m")
                .arguments(topic.broker().bootstrapServers(), topic.name())
                .start(directory.resolve("reader.log"))) {
            reader.awaitSuccess(Duration.ofMinutes(2));

            assertThat(reader.log()).contains("ran out of memory", ".property(\"max.poll.records\"");
        }
    }

    static final class Reader {
        public static void main(String[] args) {
            try {
                Reading.ofBacklog(Kafka.at(args[0]).topic(args[1]).format(Text.utf8()));
            } catch (PipelineException e) {
                e.printStackTrace();
            }
        }
    }
}
