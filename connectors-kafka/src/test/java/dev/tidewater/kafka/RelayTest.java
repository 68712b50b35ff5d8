package dev.tidewater.kafka;

import static dev.tidewater.kafka.Topics.header;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidewater.Counter;
import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.text.Csv;
import dev.tidewater.text.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class RelayTest {
    private final Topics topics = new Topics(LocalKafka.shared());
    private final Kafka kafka = topics.kafka();

    @Test
    void keepsKeysHeadersTimestampsPartitionsAndTombstonesThroughTransforms() {
        String in = topics.create(2);
        String out = topics.create(2);
        topics.send(in, 0, 1000L, "a", "one", header("h", "1"), header("h", null));
        topics.send(in, 0, 2000L, "b", "filtered");
        topics.send(in, 0, 3000L, "a", null, header("why", "gone"));
        topics.send(in, 0, 4000L, "c", " ");
        topics.send(in, 0, 5000L, null, "two");
        topics.send(in, 1, 6000L, "only a tombstone", null);

        Pipeline relay = Pipeline.named("relay")
                .read(kafka.topic(in).format(Text.utf8()))
                .filter("value <> 'filtered'")
                .mapText(message -> message.isBlank() ? null : message.toUpperCase(Locale.ROOT))
                .write(kafka.topic(out).format(Text.utf8()));
        RunResult result = EmbeddedEngine.create().run(relay);

        assertThat(topics.read(out, 4))
                .map(Topics::parts)
                .containsExactly(
                        tuple(0, 1000L, "a", "ONE", List.of(header("h", "1"), header("h", null))),
                        tuple(0, 3000L, "a", null, List.of(header("why", "gone"))),
                        tuple(0, 5000L, null, "TWO", List.of()),
                        tuple(1, 6000L, "only a tombstone", null, List.of()));
        assertThat(List.of(Counter.ROWS_READ, Counter.ROWS_WRITTEN, Counter.ROWS_DROPPED))
                .map(result::count)
                .containsExactly(6L, 4L, 2L);
    }

    @Test
    void aChosenKeyReplacesTheRelayedOneAndRowsOnlyRelaysNothing() {
        String in = topics.create(1);
        String rekeyed = topics.create(1);
        String bare = topics.create(1);
        topics.send(in, 0, 1000L, "private", "one", header("h", "1"));
        topics.send(in, 0, 2000L, "private", null);
        topics.send(in, 0, 3000L, "private", "two");
        Flow flow = Pipeline.named("relay").read(kafka.topic(in).format(Text.utf8()));

        EmbeddedEngine.create()
                .run(flow.write(kafka.topic(rekeyed).format(Text.utf8()).keyFrom("value")));
        EmbeddedEngine.create()
                .run(flow.write(kafka.topic(bare).format(Text.utf8()).rowsOnly()));

        assertThat(topics.read(rekeyed, 2))
                .map(Topics::parts)
                .containsExactly(
                        tuple(0, 1000L, "one", "one", List.of(header("h", "1"))),
                        tuple(0, 3000L, "two", "two", List.of()));
        assertThat(topics.read(bare, 2)).hasSize(2).allSatisfy(message -> {
            assertThat(message.key()).isNull();
            assertThat(message.headers()).isEmpty();
            assertThat(message.timestamp()).isGreaterThan(3000);
        });
    }

    @Test
    void eachPartitionsOrderSurvivesManyBatchesAndFewerPartitions() {
        String in = topics.create(3);
        String out = topics.create(2);
        for (int n = 0; n < 30_000; n++) {
            byte[] number = Integer.toString(n).getBytes(UTF_8);
            topics.broker().producer().send(new ProducerRecord<>(in, n % 3, number, n % 7 == 0 ? null : number));
        }
        topics.broker().producer().flush();

        EmbeddedEngine.create()
                .run(Pipeline.named("relay")
                        .read(kafka.topic(in).format(Text.utf8()).withMetadata(Metadata.HEADERS))
                        .write(kafka.topic(out).format(Text.utf8()).headersFrom("kafka_headers")));

        Function<ConsumerRecord<String, String>, String> pair = message -> message.key() + "=" + message.value();
        assertThat(topics.read(out, 30_000).stream()
                        .sorted(Comparator.comparing(message -> Integer.parseInt(message.key()) % 3))
                        .map(pair))
                .isEqualTo(topics.read(in).stream().map(pair).toList());
    }

    @Test
    void keepsKeysThroughALimitAndRelaysATombstoneOnceBesideAnExplodeInPieces() {
        String in = topics.create(1);
        String exploded = topics.create(1);
        String limited = topics.create(1);
        topics.send(in, 0, 1000L, "gone", null);
        topics.send(in, 0, 2000L, "wide", "x".repeat(500_000) + ",y".repeat(19));
        topics.send(in, 0, 3000L, "gone too", null);
        topics.send(in, 0, 4000L, "last", "a,b");
        Flow parts = Pipeline.named("relay")
                .read(kafka.topic(in).format(Text.utf8()))
                .withColumn("part", "split(value, ',')")
                .explode("part")
                .select("left(part, 1) AS value");

        EmbeddedEngine.create().run(parts.write(kafka.topic(exploded).format(Text.utf8())));
        EmbeddedEngine.create().run(parts.limit(21).write(kafka.topic(limited).format(Text.utf8())));

        String wide = "wide ".repeat(20);
        assertThat(keys(exploded, 24)).isEqualTo("gone " + wide + "gone too last last");
        assertThat(keys(limited, 21)).isEqualTo(wide + "last");
    }

    private String keys(String topic, int count) {
        return topics.read(topic, count).stream().map(ConsumerRecord::key).collect(Collectors.joining(" "));
    }

    @Test
    void createsAMissingTopicAndResumesWhereItStopped() {
        String in = Topics.newName();
        String out = Topics.newName();
        Pipeline relay = Pipeline.named("a name/with: signs")
                .read(kafka.topic(in).format(Csv.of("id int, name string, department int")))
                .write(kafka.topic(out).format(Csv.allColumns()));

        kafka.produce(in, "0,Alice,0");
        EmbeddedEngine.create().run(relay);
        kafka.produce(in, "1,,1", "2,\"\",1");
        EmbeddedEngine.create().run(relay);
        EmbeddedEngine.create().run(relay);

        assertThat(topics.values(out, 3)).containsExactly("0,Alice,0", "1,,1", "2,\"\",1");
    }
}
