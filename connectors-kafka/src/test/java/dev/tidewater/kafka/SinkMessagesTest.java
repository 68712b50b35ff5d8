package dev.tidewater.kafka;

import static dev.tidewater.kafka.Topics.header;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidewater.BadRecordException;
import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.text.Csv;
import dev.tidewater.text.Json;
import dev.tidewater.text.Text;
import dev.tidewater.value.Schemas;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** What the sink makes of a row, and which rows it refuses. */
class SinkMessagesTest {
    private static final OffsetDateTime PLACED = OffsetDateTime.parse("2024-03-09T14:25:36.120999Z");

    private final Topics topics = new Topics(LocalKafka.shared());
    private final Kafka kafka = topics.kafka();
    private final MemorySource orders = MemorySource.of(
            Schemas.parse("id long, item string, placed timestamptz, shard long, tags map<string,string>"));

    @Test
    void takesTheKeyHeadersTimestampAndPartitionFromColumns() {
        String out = topics.create(3);
        orders.append("a", 7L, "tea", PLACED, 2L, Map.of("origin", "web"));
        orders.append("a", null, null, PLACED, 1L, null);

        Sink sink = kafka.topic(out)
                .format(Json.of("id long, item string"))
                .keyFrom("id")
                .headersFrom("tags")
                .timestampFrom("placed")
                .partitionFrom("shard");
        run(orders, sink);

        long millis = PLACED.toInstant().toEpochMilli();
        assertThat(topics.read(out, 2))
                .map(Topics::parts)
                .containsExactly(
                        tuple(1, millis, null, "{\"id\":null,\"item\":null}", List.of()),
                        tuple(2, millis, "7", "{\"id\":7,\"item\":\"tea\"}", List.of(header("origin", "web"))));
        assertThat(sink.toString())
                .endsWith("key from id, headers from tags, timestamp from placed, partition from shard");
    }

    @Test
    void anEncodedKeyLandsWhereOtherProducersPutIt() {
        String out = topics.create(3);
        String theirs = topics.create(3);
        for (long id = 0; id < 12; id++) {
            orders.append("a", id, "tea", null, null, null);
            topics.send(theirs, null, null, "{\"id\":" + id + "}", "tea");
        }

        run(orders, kafka.topic(out).format(Text.utf8()).keyFrom(Json.of("id long")));

        Function<ConsumerRecord<String, String>, String> place = message -> message.partition() + message.key();
        assertThat(topics.read(out, 12).stream().map(place))
                .isEqualTo(topics.read(theirs, 12).stream().map(place).toList());
    }

    @Test
    void aMessageThatTheTopicCannotTakeIsABadRecordAndHoldsUpNoReader() {
        String out = topics.create(1, Map.of("max.message.bytes", "20000"));
        orders.append("a", 1L, "x".repeat(15_000), null, null, null);
        // The broker's limit applies after compression.
        String noise = new Random(1)
                .ints(25_000, '!', '~')
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
        orders.append("a", 2L, noise, null, null, null);

        assertThatThrownBy(() -> run(orders, kafka.topic(out).format(Text.utf8())))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("a, offset 1", "25000 bytes", "max.message.bytes");

        topics.send(out, 0, null, null, "after");
        assertThat(topics.values(out, 1)).containsExactly("after");
    }

    @Test
    void aMessageOverKafkasDefaultLimitIsWrittenIfTheTopicAllowsIt() {
        String out = topics.create(1, Map.of("max.message.bytes", "4000000"));
        orders.append("a", 1L, "x".repeat(3_000_000), null, null, null);
        orders.append("b", 2L, "small", null, null, null);
        run(orders, kafka.topic(out).format(Text.utf8()));
        orders.append("a", 3L, "x".repeat(5_000_000), null, null, null);

        assertThatThrownBy(() -> run(orders, kafka.topic(out).format(Text.utf8())))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("a, offset 1");
        assertThat(topics.values(out, 2)).map(String::length).containsExactlyInAnyOrder(3_000_000, 5);
    }

    @Test
    void aPartThatKafkaWouldRefuseIsABadRecord() {
        KafkaTopics compacted = kafka.topic(topics.create(2, Map.of("cleanup.policy", "compact")))
                .format(Text.utf8());
        orders.append("a", 1L, "tea", PLACED.minusYears(60), 2L, null);

        assertBad(compacted, "the message has no key, which the compacted topic");
        assertBad(compacted.keyFrom("id").partitionFrom("shard"), "the partition is 2, and topic");
        assertBad(compacted.keyFrom("id").timestampFrom("placed"), "the timestamp is 1964-03-09");
    }

    @Test
    void aSinkThatDoesNotFitIsRefusedBeforeAnythingIsCreated() {
        String out = Topics.newName();
        KafkaTopics json = kafka.topic(out).format(Json.allColumns());

        assertRefused(kafka.topic(out), "No format is given");
        assertRefused(kafka.topics(out, "other").format(Text.utf8()), "one topic");
        assertRefused(json.withKey(), "use keyFrom(column)");
        assertRefused(json.startAtLatest(), "are for reading");
        assertRefused(json.keyFrom("customer"), "needs a column 'customer'");
        assertRefused(json.headersFrom("item"), "headers are a map<string, binary>");
        assertRefused(json.timestampFrom("id"), "no cast from long to timestamptz");
        assertRefused(kafka.topic(out).format(Csv.allColumns()), "CSV cannot hold");
        assertThat(kafka.listTopics()).doesNotContain(out);
    }

    private void assertBad(Sink sink, String reason) {
        assertThatThrownBy(() -> run(orders, sink))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("a, offset 0: " + reason);
    }

    private void assertRefused(Sink sink, String reason) {
        assertThatThrownBy(() -> run(orders, sink)).hasMessageContainingAll("cannot start", reason);
    }

    private static void run(Source source, Sink sink) {
        EmbeddedEngine.create().run(Pipeline.named("orders").read(source).write(sink));
    }
}
