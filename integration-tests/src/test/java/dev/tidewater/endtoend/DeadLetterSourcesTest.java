package dev.tidewater.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidewater.BadRecordException;
import dev.tidewater.DeadLetters;
import dev.tidewater.Engine;
import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Routes;
import dev.tidewater.RunResult;
import dev.tidewater.Sink;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.files.FileSet;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.kafka.Message;
import dev.tidewater.kafka.Metadata;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.text.Csv;
import dev.tidewater.text.Json;
import dev.tidewater.text.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.data.Record;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeadLetterSourcesTest {
    private final LocalKafka broker = LocalKafka.shared();
    private final Kafka kafka = Kafka.at(broker.bootstrapServers());
    private final Engine engine = EmbeddedEngine.create();
    private final String topic = "in-" + UUID.randomUUID();
    private Path folder;
    private IcebergCatalog lake;
    private StoredRows rows;

    @BeforeEach
    void open(@TempDir Path temporary) {
        folder = temporary;
        lake = IcebergCatalog.local(folder.resolve("warehouse"));
        rows = new StoredRows(lake);
        broker.createTopic(topic, 1);
    }

    @Test
    void messagesThatDoNotDecodeOrFitTheTableAreKeptRawAndCanBeReplayed() {
        lake.createTable("db.clicks", "id long not null, amount int");
        send("k0", "{\"id\":0,\"amount\":1}");
        send("k1", "{\"id\":1,\"amount\":\"12,50\"}");
        send("k2", "{\"amount\":2}");
        Pipeline clicks = Pipeline.named("clicks")
                .read(kafka.topic(topic).format(Json.of("id long, amount int")))
                .write(lake.table("db.clicks"))
                .deadLetters(lake.table("db.clicks_dead"));

        assertThat(engine.run(clicks).deadLetters()).isEqualTo(2);

        assertThat(rows.printed("db.clicks")).containsExactly("Record(0, 1)");
        List<Record> letters = rows.of("db.clicks_dead");
        assertThat(letters).map(letter -> letter.getField("step")).containsExactly("read", "write");
        Record first = letters.get(0);
        assertThat(first.toString())
                .startsWith("Record(clicks, " + topic + "-0, 1, " + topic + ", 0, 1970-01-01T00:00:07Z");
        assertThat(first.getField("cause").toString()).contains("field 'amount' is \"12,50\"");
        assertThat(first.getField("failed_at")).isInstanceOf(OffsetDateTime.class);
        assertThat(text(first.getField("key"))).isEqualTo("k1");
        assertThat(text(first.getField("value"))).isEqualTo("{\"id\":1,\"amount\":\"12,50\"}");
        Record header = (Record) ((List<?>) first.getField("headers")).get(0);
        assertThat(header.getField("key") + "=" + text(header.getField("value")))
                .isEqualTo("trace=k1");

        Pipeline repair = Pipeline.named("clicks-repair")
                .read(DeadLetters.replay(lake.table("db.clicks_dead"), "clicks", Json.of("id long, amount string")))
                .withColumn("amount", "CAST(replace(amount, ',', '') AS int)")
                .write(lake.table("db.clicks"))
                .deadLetters(lake.table("db.clicks_dead"));
        assertThat(engine.run(repair).deadLetters()).isEqualTo(1);
        assertThat(engine.run(repair).rowsRead()).isZero();
        assertThat(rows.printed("db.clicks")).containsExactlyInAnyOrder("Record(0, 1)", "Record(1, 1250)");

        engine.run(Pipeline.named("inferred")
                .read(DeadLetters.replay(lake.table("db.clicks_dead"), "clicks-repair", Json.inferred()))
                .write(Routes.byTopic(lake, "again.{topic}")));
        assertThat(rows.printed("again." + topic)).containsExactly("Record(2)");
    }

    @Test
    void aRelaySetsAsideWhatItsTopicRefusesInATopicOrATable() {
        String large = "x".repeat(900_000);
        send("a", "one");
        send(null, "keyless");
        send("b", null);
        send("c", large);
        send("d", "two");
        for (Sink dead : List.of(kafka.topic(topic + "-dead"), lake.table("db.dead"))) {
            String out = "out-" + UUID.randomUUID();
            broker.createTopic(out, 1, Map.of("cleanup.policy", "compact"));

            RunResult result = engine.run(Pipeline.named("relay")
                    .read(kafka.topic(topic).format(Text.utf8()))
                    .mapText(text -> text + text)
                    .write(kafka.topic(out).format(Text.utf8()))
                    .deadLetters(dead));

            assertThat(result.deadLetters()).isEqualTo(2);
            Eventually.until("the commit is visible", () -> kafka.tail(out, 9).size() >= 3);
            assertThat(kafka.tail(out, 9)).map(Message::value).containsExactly("oneone", null, "twotwo");
        }
        List<Message> letters = kafka.tail(topic + "-dead", 9);
        assertThat(letters).map(Message::value).containsExactlyInAnyOrder("keyless", large);
        engine.run(Pipeline.named("headers")
                .read(kafka.topic(topic + "-dead").format(Text.utf8()).withMetadata(Metadata.HEADERS))
                .select("kafka_headers")
                .write(lake.table("db.headers")));
        assertThat(rows.printed("db.headers"))
                .hasSize(2)
                .allSatisfy(headers -> assertThat(headers).contains("trace", "tidewater.cause", "tidewater.split"));
        assertThat(rows.of("db.dead")).map(row -> row.getField("source_offset")).containsExactly(1L, 3L);
    }

    @Test
    void aStreamWhoseFirstMessageIsBadWaitsForItsColumns() {
        send("k", "torn {");
        try (Job job = engine.start(Pipeline.named("waiting")
                .read(kafka.topic(topic).format(Json.inferred()))
                .write(lake.table("db.events"))
                .deadLetters(lake.table("db.dead"))
                .commitEvery(Duration.ofMillis(100)))) {
            send("k", "{\"id\":1}");
            Eventually.until(job, "both are committed", () -> job.progress().rowsRead() == 2);
        }
        assertThat(rows.printed("db.events")).containsExactly("Record(1)");
        assertThat(rows.of("db.dead")).hasSize(1);
    }

    @Test
    void linesOfFilesAreSetAsideOrSkippedAsTheErrorSays() throws IOException {
        Path csv = Files.writeString(folder.resolve("in.csv"), "id,name\n1,a\nx,b\n3,c\n");
        Flow flow = Pipeline.named("load").read(FileSet.at(csv).format(Csv.withHeader("id int, name string")));
        Pipeline strict = flow.write(lake.table("db.skipping"));
        BadRecordException error = catchThrowableOfType(BadRecordException.class, () -> engine.run(strict));
        assertThat(error).hasMessageContaining("line 3");

        engine.run(strict.skip(error.split().orElseThrow(), error.offset().orElseThrow()));
        engine.run(flow.write(lake.table("db.kept")).deadLetters(lake.table("db.dead")));

        assertThat(rows.printed("db.skipping")).containsExactly("Record(1, a)", "Record(3, c)");
        assertThat(rows.printed("db.kept")).containsExactly("Record(1, a)", "Record(3, c)");
        assertThat(rows.of("db.dead")).map(row -> text(row.getField("value"))).containsExactly("x,b");
    }

    @Test
    void aStreamOfSplitsThatEndToATopicCannotKeepATableOfDeadLetters() throws IOException {
        Path in = Files.createDirectory(folder.resolve("in"));
        Files.writeString(in.resolve("a.json"), "{\"id\":1}\n");
        Pipeline stream = Pipeline.named("watch")
                .read(lake.table("db.in").stream())
                .write(kafka.topic(topic).format(Json.allColumns()))
                .deadLetters(lake.table("db.dead"));
        engine.run(Pipeline.named("fill")
                .read(FileSet.at(in).format(Json.of("id long")))
                .write(lake.table("db.in")));

        assertThatThrownBy(() -> engine.start(stream)).hasMessageContaining("Send them to a topic");
    }

    private void send(String key, String value) {
        ProducerRecord<byte[], byte[]> message = new ProducerRecord<>(topic, 0, 7000L, bytes(key), bytes(value));
        message.headers().add("trace", bytes(key));
        broker.producer().send(message);
        broker.producer().flush();
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    private static String text(Object bytes) {
        return UTF_8.decode((ByteBuffer) bytes).toString();
    }
}
