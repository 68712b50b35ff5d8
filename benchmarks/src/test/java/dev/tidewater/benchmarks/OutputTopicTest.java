package dev.tidewater.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.JsonSum;
import dev.tidewater.benchmarks.data.Messages;
import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.benchmarks.data.Shapes;
import dev.tidewater.benchmarks.data.TextSum;
import dev.tidewater.local.LocalKafka;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputTopicTest {
    private static final Shape EVENTS = Shapes.all().get(0);

    private final Messages generator = new Messages(EVENTS, 1);
    private final List<String> messages = Stream.generate(() -> new String(generator.next(), UTF_8))
            .limit(100)
            .toList();

    @Test
    void countsCommittedMessagesOnly() throws Exception {
        LocalKafka kafka = LocalKafka.shared();
        OutputTopic topic = new OutputTopic(kafka, () -> new JsonSum(EVENTS));
        topic.create();
        try (Producer<byte[], byte[]> producer = kafka.newProducer(Map.of("transactional.id", topic.name()))) {
            producer.initTransactions();
            send(producer, topic, messages);
            producer.abortTransaction();
            assertThatThrownBy(() -> topic.check(generator.checksum())).hasMessageContaining("rows=0");

            send(producer, topic, messages);
            producer.commitTransaction();
            assertThat(topic.check(generator.checksum())).isGreaterThan(2 * 100 * 300);

            send(producer, topic, messages.subList(0, 1));
            producer.commitTransaction();
            assertThatThrownBy(() -> topic.check(generator.checksum())).hasMessageContaining("rows=101");
        }
    }

    @Test
    void readyBatchesArriveOverAndOver() throws Exception {
        LocalKafka kafka = LocalKafka.shared();
        OutputTopic topic = new OutputTopic(kafka, () -> new JsonSum(EVENTS));
        topic.create();
        ReadyBatches ready = new ReadyBatches(EVENTS, 2, 3, 10);
        try (BatchSender sender = new BatchSender(kafka.bootstrapServers(), topic.name())) {
            for (int batch = 0; batch < 20; batch++) {
                sender.send(2, ready.batch(batch));
            }
            sender.awaitAnswers(0);
            assertThat(topic.check(ready.checksumOfFirst(200))).isPositive();

            sender.send(Inputs.PARTS, ready.batch(0));
            assertThatThrownBy(() -> sender.awaitAnswers(0)).hasMessageContaining("refused a batch");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "referrer":null,             | ''
            (\\.\\d{3})Z                 | $1000+00:00
            ("amount":[\\d.]+)           | $10e0
            /                            | \\\\/
            \\{(.*),("logged_in":\\w+)} | { $2, $1 }
            """)
    void anotherSpellingIsTheSameRowButAnotherText(String regex, String replacement) {
        List<String> respelled = replaced(regex, replacement);

        assertThat(sum(new JsonSum(EVENTS), respelled)).isEqualTo(generator.checksum());
        assertThat(sum(new TextSum(), respelled)).isNotEqualTo(sum(new TextSum(), messages));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "referrer":null    | "referrer":""
            (\\.\\d{3})Z       | $1001Z
            ("amount":[\\d.]+) | $1001
            ("quantity":\\d+)  | $1.5
            "country":"DE",    | ''
            """)
    void aChangedValueIsAnotherRow(String regex, String replacement) {
        assertThat(sum(new JsonSum(EVENTS), replaced(regex, replacement))).isNotEqualTo(generator.checksum());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            }                 | ,"more":1}
            }                 | ,"quantity":1}
            }                 | }{}
            "quantity":(\\d+) | "quantity":"$1"
            """)
    void refusesAnythingButTheShapesFieldsAndTypes(String regex, String replacement) {
        assertThatThrownBy(() -> sum(new JsonSum(EVENTS), replaced(regex, replacement)))
                .hasCauseInstanceOf(JsonProcessingException.class);
    }

    private List<String> replaced(String regex, String replacement) {
        return messages.stream()
                .map(message -> message.replaceAll(regex, replacement))
                .toList();
    }

    private static Checksum sum(Checksum.OfMessages sum, List<String> texts) {
        texts.forEach(text -> sum.add(ByteBuffer.wrap(text.getBytes(UTF_8))));
        return sum.total();
    }

    private static void send(Producer<byte[], byte[]> producer, OutputTopic topic, List<String> texts) {
        producer.beginTransaction();
        for (int i = 0; i < texts.size(); i++) {
            producer.send(new ProducerRecord<>(
                    topic.name(), i % Inputs.PARTS, null, texts.get(i).getBytes(UTF_8)));
        }
        producer.flush();
    }
}
