package dev.tidewater.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.text.Json;
import dev.tidewater.value.Schemas;
import java.util.List;
import org.junit.jupiter.api.Test;

class SinkUpsertTest {
    private final Topics topics = new Topics(LocalKafka.shared());
    private final String out = Topics.newName();
    private final KafkaTopics topic = topics.kafka().topic(out).format(Json.allColumns());
    private final MemorySource changes = MemorySource.of(
            Schemas.parse("shop string, id long, item string, _change string, _unchanged list<string>"));

    @Test
    void aDeleteIsATombstoneWithTheKeyOfTheRow() {
        changes.append("a", "x", 1L, "tea", "insert", null);
        changes.append("a", "x", 1L, "tea", "delete", null);
        changes.append("a", "y", 1L, "jam", "update", null);

        run(topic.upsert("shop", "id").keyFrom(Json.allColumns()));

        assertThat(topics.read(out, 3))
                .map(message -> (message.key() + " " + message.value()).replace("\"", ""))
                .containsSubsequence("{shop:x,id:1} {shop:x,id:1,item:tea}", "{shop:x,id:1} null")
                .contains("{shop:y,id:1} {shop:y,id:1,item:jam}")
                .hasSize(3);
    }

    @Test
    void aKeyThatIsMissingOrUnclearIsRefusedAtTheStart() {
        assertThatThrownBy(() -> run(topic.upsert())).hasMessageContaining("names no key");
        assertThatThrownBy(() -> run(topic.upsert("shop", "id"))).hasMessageContaining("needs a format");
        assertThatThrownBy(() -> run(topic.upsert("id").keyFrom("shop"))).hasMessageContaining("Leave one out");
    }

    @Test
    void aChangeThatNoMessageCanSayIsABadRecord() {
        assertRefused("the key is null", "x", null, "tea", "insert", null);
        assertRefused("truncate", null, null, null, "truncate", null);
        assertRefused("[item]", "y", 1L, null, "update", List.of("item"));
    }

    private void assertRefused(String reason, Object... change) {
        MemorySource one = MemorySource.of(changes.schema());
        one.append("a", change);
        Pipeline pipeline = Pipeline.named(Topics.newName()).read(one).write(topic.upsert("id"));
        assertThatThrownBy(() -> EmbeddedEngine.create().run(pipeline))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("a, offset 0", reason);
    }

    private void run(Sink sink) {
        EmbeddedEngine.create().run(Pipeline.named("changes").read(changes).write(sink));
    }
}
