package dev.tidewater.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Catalog;
import dev.tidewater.Engine;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.debezium.Debezium;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.local.LocalSingleStore;
import dev.tidewater.singlestore.SingleStore;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.text.Json;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changes from a real broker, through steps, into both kinds of table. */
class ChangesTest {
    private final LocalKafka broker = LocalKafka.shared();
    private final Kafka kafka = Kafka.at(broker.bootstrapServers());
    private final Engine engine = EmbeddedEngine.create();

    @TempDir
    private Path warehouse;

    @Test
    void theSameEventsGiveTheSameRowsInIcebergAndSingleStore() {
        String topic = "pg.shop.posts";
        broker.createTopic(topic, 1);
        Debezium events = Debezium.json()
                .columns("id int, title string, body string, price decimal(9,2), edited timestamp")
                .epoch("edited", ChronoUnit.MICROS)
                .withSource("lsn long");
        Catalog lake = IcebergCatalog.local(warehouse);
        Catalog store = SingleStore.at(LocalSingleStore.shared().url());
        List<Pipeline> mirrors = List.of(lake, store).stream()
                .map(catalog -> Pipeline.named("posts")
                        .read(kafka.topic(topic).format(events))
                        .filter("title <> 'draft'")
                        .select("upper(title) AS title", "body AS text", "price")
                        .write(catalog.table("cdc.posts").upsert()))
                .toList();

        send(topic, "{'id':9}", event("r", 9, "truncated", "x"));
        send(topic, null, "{'op':'t'}");
        for (int id = 1; id <= 4; id++) {
            send(topic, "{'id':" + id + "}", event("c", id, "first", "body " + id));
        }
        mirrors.forEach(engine::run);
        send(topic, "{'id':1}", event("u", 1, "second", "__debezium_unavailable_value"));
        send(topic, "{'id':2}", event("u", 2, "draft", "hidden"));
        send(topic, "{'id':3}", "{'op':'d','before':{'id':3}}");
        send(topic, "{'id':3}", null);
        mirrors.forEach(engine::run);

        for (Catalog catalog : List.of(lake, store)) {
            assertThat(rows(catalog.table("cdc.posts")))
                    .as("in %s", catalog)
                    .containsExactlyInAnyOrder("[1, SECOND, body 1, 12.34]", "[4, FIRST, body 4, 12.34]");
        }
        engine.run(Pipeline.named("log").read(kafka.topic(topic).format(events)).write(lake.table("cdc.log")));
        assertThat(rows(lake.table("cdc.log"))).hasSize(9).contains("[3, null, null, null, null, null, delete, null]");
    }

    @Test
    void aTombstoneDeletesTheRowOfItsKeyThroughTheSteps() {
        broker.createTopic("users", 2);
        Catalog lake = IcebergCatalog.local(warehouse);
        Pipeline users = Pipeline.named("users")
                .read(kafka.topic("users").format(Json.of("id long, name string")))
                .mask("id", "a secret")
                .rename("id", "user")
                .write(lake.table("db.users").upsert("user"));

        send("users", "1", "{'id':1,'name':'Ann'}");
        send("users", "2", "{'id':2,'name':'Bo'}");
        engine.run(users);
        send("users", "1", null);
        engine.run(users);

        assertThat(rows(lake.table("db.users"))).singleElement().asString().matches("\\[\\p{XDigit}{64}, Bo]");
    }

    private List<String> rows(Source table) {
        MemorySink rows = MemorySink.create();
        engine.run(Pipeline.named("rows").read(table).write(rows));
        return rows.rows().stream().map(row -> row.values().toString()).toList();
    }

    private static String event(String op, int id, String title, String body) {
        return "{'op':'%s','after':{'id':%d,'title':'%s','body':'%s','price':'BNI=','edited':1},'source':{'lsn':7}}"
                .formatted(op, id, title, body);
    }

    private void send(String topic, String key, String value) {
        broker.producer().send(new ProducerRecord<>(topic, json(key), json(value)));
        broker.producer().flush();
    }

    private static byte[] json(String text) {
        return text == null ? null : text.replace('\'', '"').getBytes(UTF_8);
    }
}
