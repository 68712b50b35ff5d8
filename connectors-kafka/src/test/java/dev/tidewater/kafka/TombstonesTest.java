package dev.tidewater.kafka;

import static dev.tidewater.kafka.TestTopic.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.text.Csv;
import dev.tidewater.text.Json;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class TombstonesTest {
    private final TestTopic topic = TestTopic.create(1);
    private final KafkaTopics json = topic.source().format(Json.of("id long, name string not null"));

    @Test
    void aTombstoneDeletesByAKeyOfPlainTextOrJson() {
        send("1", "{\"id\":1,\"name\":\"a\"}", "1", null, null, "{\"id\":2,\"name\":\"b\"}");
        send("{\"id\":2}", null, "\"3\"", null, "{\"id\":4}", "{\"id\":4,\"name\":\"d\"}");

        assertThat(Reading.ofBacklog(by(json, "id")).rows)
                .containsExactly(
                        row(1L, "a", null),
                        row(1L, null, "delete"),
                        row(2L, "b", null),
                        row(2L, null, "delete"),
                        row(3L, null, "delete"),
                        row(4L, "d", null));
    }

    @Test
    void anExplicitKeyFormatGivesSeveralColumns() {
        send("a,1", "{\"id\":1,\"name\":\"a\"}", "b,2", null);

        assertThat(Reading.ofBacklog(by(json.keyFormat(Csv.of("name string, id long")), "id", "name")).rows)
                .containsExactly(row(1L, "a", null), row(2L, "b", "delete"));
    }

    @Test
    void theKeysOwnColumnCanBeTheUpsertKey() {
        send("k", "{\"name\":\"a\"}", "k", null);

        assertThat(Reading.ofBacklog(by(json.withKey().format(Json.inferred()), "kafka_key")).rows)
                .containsExactly(row("a", null, "k"), row(null, "delete", "k"));
    }

    @Test
    void aKeyThatIsNotTheUpsertKeyIsFoundOutBeforeItDeletes() {
        send("7", "{\"id\":1,\"name\":\"a\"}", "7", null);

        assertThatThrownBy(() -> Reading.ofBacklog(by(json, "id")))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("offset 0", "'id' as 7 and its value as 1", "ignoreTombstones()");
        Reading ignoring = Reading.ofBacklog(by(json.ignoreTombstones(), "id"));
        assertThat(ignoring.rows).containsExactly(row(1L, "a"));
        assertThat(ignoring.counts).containsEntry(Counter.TOMBSTONES, 1L);
    }

    @Test
    void aTopicThatIsKeyedByOtherFieldsIsUpsertedUntilItHasATombstone() {
        send("{\"shop\":7}", "{\"id\":1,\"name\":\"a\"}", "{\"shop\":7}", null);
        Source source = by(json, "id");

        assertThat(Reading.of(source, Reading.range(source, 0, 1)).rows).containsExactly(row(1L, "a", null));
        assertThatThrownBy(() -> Reading.ofBacklog(source))
                .hasMessageContainingAll("offset 1", "no value for 'id'", "ignoreTombstones()");
    }

    @Test
    void aTombstoneWhoseKeyNamesNoRowIsABadRecord() {
        send("{\"other\":1}", null, null, null);
        Source source = by(json, "id");

        assertThatThrownBy(() -> Reading.of(source, Reading.range(source, 0, 1)))
                .hasMessageContainingAll("does not give (id long)", "keyFormat(...)");
        assertThatThrownBy(() -> Reading.of(source, Reading.range(source, 1, 2)))
                .hasMessageContaining("neither a key nor a value");
    }

    @Test
    void theMessagesAroundOneWithABadKeyAreUnharmed() {
        send("1", "{\"id\":1,\"name\":\"a\"}", "7", "{\"id\":2,\"name\":\"b\"}");
        topic.send(0, System.currentTimeMillis(), new byte[] {(byte) 0xC3}, "{\"id\":3,\"name\":\"c\"}");
        send("4", "{\"id\":4,\"name\":\"d\"}");

        assertThat(namesBesideDeadLetters(by(json.withKey(), "id"))).containsExactly("a", "d");
        assertThat(namesBesideDeadLetters(json.withKey())).containsExactly("a", "b", "d");
    }

    private static List<Object> namesBesideDeadLetters(Source source) {
        MemorySink sink = MemorySink.create();
        EmbeddedEngine.create().run(Pipeline.named("p").read(source).write(sink).deadLetters(MemorySink.create()));
        return sink.rows().stream().map(row -> row.values().get(1)).toList();
    }

    private static Source by(KafkaTopics topics, String... key) {
        return topics.forUpserts(rows -> List.of(key));
    }

    private void send(String... keysAndValues) {
        for (int i = 0; i < keysAndValues.length; i += 2) {
            topic.send(0, System.currentTimeMillis(), bytes(keysAndValues[i]), keysAndValues[i + 1]);
        }
    }

    private static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }
}
