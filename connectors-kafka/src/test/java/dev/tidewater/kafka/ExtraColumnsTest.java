package dev.tidewater.kafka;

import static dev.tidewater.kafka.TestTopic.bytes;
import static dev.tidewater.kafka.TestTopic.done;
import static dev.tidewater.kafka.TestTopic.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.Source;
import dev.tidewater.text.Json;
import dev.tidewater.text.Text;
import dev.tidewater.value.Schemas;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.data.Record;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class ExtraColumnsTest {
    private static final byte[] NOT_TEXT = {(byte) 0xC3, 0x28};

    private final TestTopic topic = TestTopic.create(2);

    @Test
    void metadataBecomesColumns() {
        topic.send(1, 1, null, null).send(1, 1_700_000_000_123L, bytes("clé"), "a");
        Source source = topic.source()
                .withKey("k")
                .withMetadata(Metadata.TOPIC, Metadata.PARTITION, Metadata.OFFSET)
                .withMetadata(Metadata.TIMESTAMP, "sent");

        var sent = Instant.ofEpochMilli(1_700_000_000_123L).atOffset(ZoneOffset.UTC);
        assertThat(Reading.ofBacklog(source).rows).containsExactly(List.of("a", "clé", topic.name(), 1, 1L, sent));
        assertThat(Schemas.describe(source.schema()))
                .endsWith("k string, kafka_topic string, kafka_partition int, kafka_offset long, sent timestamptz");
    }

    @Test
    void eachRowNamesItsOwnTopic() {
        TestTopic other = TestTopic.create(1).send(0, List.of("b"));
        topic.send(0, List.of("a"));
        Source source = topic.kafka()
                .topics(topic.name(), other.name())
                .format(Text.utf8())
                .withMetadata(Metadata.TOPIC);

        assertThat(Reading.ofBacklog(source).rows)
                .containsExactlyInAnyOrder(List.of("a", topic.name()), List.of("b", other.name()));
    }

    @Test
    void aKeyThatIsNotTextIsABadRecordUnlessReadAsBinary() {
        topic.send(0, 1, null, "a").send(0, 1, NOT_TEXT, "b");

        assertThat(Reading.ofBacklog(topic.source().withBinaryKey()).rows)
                .containsExactly(Arrays.asList("a", null), List.of("b", ByteBuffer.wrap(NOT_TEXT)));
        assertThatThrownBy(() -> Reading.ofBacklog(topic.source().withKey()))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("offset 1: the key is not valid UTF-8");
    }

    @Test
    void aKeyIsDecodedByItsOwnFormat() {
        topic.send(0, 1, bytes("{\"id\":7,\"extra\":1}"), "{\"n\":1,\"more\":1}")
                .send(0, 1, null, "{\"n\":2}")
                .send(0, 1, bytes("{\"id\":8}"), "{\"n\":3}");
        Source source = topic.source().format(Json.of("n int")).withKey(Json.of("id long"));

        Reading reading = Reading.ofBacklog(source);

        assertThat(reading.rows)
                .extracting(row -> row.get(1) instanceof Record key ? key.getField("id") : "no key")
                .containsExactly(7L, "no key", 8L);
        assertThat(reading.counts).containsEntry(Counter.SKIPPED_FIELDS, 2L);

        topic.send(0, 1, bytes("{\"id\":\"x\"}"), "{\"n\":4}");
        assertThatThrownBy(() -> Reading.ofBacklog(source)).hasMessageContainingAll("offset 3: in the key", "'id'");
    }

    @Test
    void headersKeepTheirOrderRepeatsAndNulls() {
        ProducerRecord<byte[], byte[]> message = new ProducerRecord<>(topic.name(), 0, null, bytes("a"));
        message.headers().add("z", NOT_TEXT).add("é", null).add("z", new byte[0]);
        done(topic.broker().producer().send(message));
        topic.send(0, List.of("b"));

        Reading reading = Reading.ofBacklog(topic.source().withMetadata(Metadata.HEADERS));

        assertThat((List<?>) reading.rows.get(0).get(1))
                .map(Record.class::cast)
                .extracting(header -> header.getField("key"), header -> header.getField("value"))
                .containsExactly(
                        tuple("z", ByteBuffer.wrap(NOT_TEXT)), tuple("é", null), tuple("z", ByteBuffer.allocate(0)));
        assertThat(reading.rows.get(1).get(1)).isEqualTo(List.of());
    }

    @Test
    void aTimestampThatOverflowsIsABadRecord() {
        String name = uniqueName();
        topic.broker().createTopic(name, 1, Map.of("message.timestamp.after.max.ms", "" + Long.MAX_VALUE));
        TestTopic far = new TestTopic(topic.broker(), name).send(0, 1_700_000_000_000_000_000L, null, "nanoseconds");

        assertThatThrownBy(() -> Reading.ofBacklog(far.source().withMetadata(Metadata.TIMESTAMP)))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("beyond a timestamptz");
    }
}
