package dev.tidewater.kafka;

import static dev.tidewater.kafka.TestTopic.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.local.JavaProcess;
import dev.tidewater.text.Text;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.common.network.Selector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application's own dependency management may choose the version of kafka-clients. */
class OlderClientTest {
    @Test
    void theOldestSupportedClientReads(@TempDir Path directory) {
        TestTopic topic = TestTopic.create(1).send(0, numbers(0, 3));
        String classPath =
                Path.of("target", "older-client", "kafka-clients.jar").toAbsolutePath()
                        + File.pathSeparator
                        + System.getProperty("java.class.path");

        try (JavaProcess reader = JavaProcess.of(Reader.class.getName(), classPath)
                .flags(JavaProcess.QUICK_START)
                .arguments(topic.broker().bootstrapServers(), topic.name())
                .start(directory.resolve("reader.log"))) {
            reader.awaitSuccess(Duration.ofMinutes(2));

            assertThat(reader.log()).contains("older-client", "[0, 1, 2]");
        }
    }

    static final class Reader {
        public static void main(String[] args) {
            System.out.println(Selector.class.getProtectionDomain().getCodeSource());
            System.out.println(
                    Reading.ofBacklog(Kafka.at(args[0]).topic(args[1]).format(Text.utf8()))
                            .values());
        }
    }
}
