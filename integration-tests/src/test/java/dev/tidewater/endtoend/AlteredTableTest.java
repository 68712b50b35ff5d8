package dev.tidewater.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Engine;
import dev.tidewater.Format;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.text.Json;
import dev.tidewater.value.Schemas;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table's schema and partitioning change under a pipeline, by its own hand or by another's. */
class AlteredTableTest {
    private final LocalKafka broker = LocalKafka.shared();
    private final Engine engine = EmbeddedEngine.create().parallelism(2);
    private final String topic = "events-" + UUID.randomUUID();

    @TempDir
    Path warehouse;

    private IcebergCatalog lake;
    private int sent;

    @BeforeEach
    void createTopic() {
        lake = IcebergCatalog.local(warehouse);
        broker.createTopic(topic, 2);
    }

    @Test
    void anEvolvingTableGainsAndWidensColumnsAtAnyDepthAndLosesNone() {
        lake.createTable(
                "db.events",
                "ID int, old string, s struct<a:float>, l list<struct<x:decimal(5,2)>>, m map<string,int>");
        String wider =
                "id long, s struct<a:double, b:string>, l list<struct<x:decimal(9,2), y:int>>, m map<string,long>, n date not null";
        produce("{\"id\":5000000000,\"n\":\"2026-01-01\"}");

        assertThatThrownBy(() -> engine.run(pipeline(Json.of(wider), lake.table("db.events"))))
                .hasMessageContaining("the table has no column 'n'");
        engine.run(pipeline(Json.of(wider), lake.table("db.events").evolving()));

        assertThat(Schemas.describe(lake.table("db.events").schema()))
                .isEqualTo(
                        "ID long, old string, s struct<a:double, b:string>, l list<struct<x:decimal(9,2), y:int>>, m map<string,long>, n date");
        assertThat(rows()).containsExactly("[5000000000, null, null, null, null, 2026-01-01]");
    }

    @Test
    void aStartAtLatestIsStoredBeforeThereAreColumns() {
        produce("{\"id\":1}");
        Pipeline fromNow = Pipeline.named("events")
                .read(Kafka.at(broker.bootstrapServers())
                        .topic(topic)
                        .format(Json.inferred())
                        .startAtLatest())
                .write(lake.table("db.events").partitionedBy("id").upsert("id"));
        assertThat(engine.run(fromNow).rowsRead()).isZero();
        assertThat(engine.run(fromNow).rowsRead()).isZero();
        produce("{\"id\":2}");

        engine.run(fromNow);

        assertThat(rows()).containsExactly("[2]");
        alter(table -> {
            assertThat(table.spec().isPartitioned()).isTrue();
            assertThat(table.schema().identifierFieldNames()).containsExactly("id");
        });
    }

    @Test
    void ourNewColumnsAndSomeoneElsesMeet() {
        produce("{\"id\":1}");
        try (Job job = engine.start(pipeline(Json.inferred(), lake.table("db.events")))) {
            awaitAll(job);
            alter(table -> table.updateSchema()
                    .addColumn("note", Types.StringType.get())
                    .addColumn("b", Types.LongType.get())
                    .commit());
            produce("{\"id\":2,\"a\":true}");
            produce("{\"id\":3,\"b\":7}");
            awaitAll(job);
        }

        assertThat(rows()).containsExactly("[1, null, null, null]", "[2, null, null, true]", "[3, null, 7, null]");
    }

    @Test
    void aStreamFollowsANewPartitioning() {
        produce("{\"id\":1}");
        try (Job job = engine.start(pipeline(Json.of("id long"), lake.table("db.events")))) {
            awaitAll(job);
            alter(table -> table.updateSpec().addField("id").commit());

            Eventually.until(job, "a file is partitioned", () -> {
                produce("{\"id\":" + (sent + 1) + "}");
                awaitAll(job);
                return newestSpec() == 1;
            });
        }

        assertThat(rows()).hasSize(sent).doesNotHaveDuplicates();
    }

    @Test
    void nullsDoNotEnterAColumnThatHasBecomeRequired() {
        produce("{\"id\":1}");
        try (Job job = engine.start(pipeline(Json.of("id long"), lake.table("db.events")))) {
            awaitAll(job);
            alter(table -> table.updateSchema()
                    .allowIncompatibleChanges()
                    .requireColumn("id")
                    .commit());
            produce("{}");

            assertThatThrownBy(job::await)
                    .hasMessageContaining("Column 'id' of table")
                    .hasMessageContaining("has become required");
        }
        assertThat(rows()).containsExactly("[1]");
    }

    @Test
    void aTopicOfAnotherFormatIsNotTakenForAnEmptyOne() {
        assertThat(engine.run(pipeline(Json.inferred(), lake.table("db.events")))
                        .rowsRead())
                .isZero();
        produce("1,2,3");

        assertThatThrownBy(() -> engine.run(pipeline(Json.inferred(), lake.table("db.events"))))
                .hasMessageContaining(topic + "-0, offset 0");
    }

    private Pipeline pipeline(Format format, Sink sink) {
        return Pipeline.named("events")
                .read(Kafka.at(broker.bootstrapServers()).topic(topic).format(format))
                .write(sink)
                .commitEvery(Duration.ofMillis(100));
    }

    private void produce(String message) {
        broker.producer().send(new ProducerRecord<>(topic, sent++ % 2, null, message.getBytes(UTF_8)));
        broker.producer().flush();
    }

    private void awaitAll(Job job) {
        Eventually.until(job, "all is committed", () -> job.progress().rowsWritten() == sent);
    }

    private void alter(Consumer<Table> change) {
        try (CatalogConnection connection = lake.open()) {
            change.accept(connection.table("db.events"));
        }
    }

    private int newestSpec() {
        try (CatalogConnection connection = lake.open()) {
            Table table = connection.table("db.events");
            return table.currentSnapshot().dataManifests(table.io()).get(0).partitionSpecId();
        }
    }

    private List<String> rows() {
        MemorySink rows = MemorySink.create();
        engine.run(Pipeline.named("check").read(lake.table("db.events")).write(rows));
        return rows.rows().stream().map(row -> row.values().toString()).sorted().toList();
    }
}
