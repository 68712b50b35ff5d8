package dev.tidewater.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelinePosition;
import dev.tidewater.RunResult;
import dev.tidewater.Sink;
import dev.tidewater.TakenOverException;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.files.FileSet;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.kafka.Kafka;
import dev.tidewater.kafka.KafkaTopics;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.text.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator does with positions. Message {@code n} has the id {@code n} and a timestamp {@code n} minutes on. */
class RecoveryTest {
    private static final Instant BEGINNING =
            Instant.now().minus(Duration.ofHours(2)).truncatedTo(ChronoUnit.SECONDS);

    private final LocalKafka broker = LocalKafka.shared();
    private final Engine engine = EmbeddedEngine.create();
    private final String topic = "clicks-" + UUID.randomUUID();
    private final String split = topic + "-0";

    @TempDir
    Path warehouse;

    private IcebergCatalog lake;
    private Pipeline clicks;

    @BeforeEach
    void produceTen() {
        lake = IcebergCatalog.local(warehouse);
        broker.createTopic(topic, 1);
        produce(broker, 0, 10);
        clicks = pipeline("clicks", source(broker));
    }

    @Test
    void showsOffsetsLagAndHowCompleteTheTableIs() {
        assertThat(PipelinePosition.of(clicks).show()).isEmpty();
        engine.run(clicks);
        produce(broker, 10, 13);

        PipelinePosition.Report report = PipelinePosition.of(clicks).show().orElseThrow();

        assertThat(report.splits()).extracting(PipelinePosition.Offset::next).containsExactly(10L);
        assertThat(report.lag()).hasValue(3);
        assertThat(report.completeThrough()).contains(minute(9));
        try (CatalogConnection connection = lake.open()) {
            assertThat(connection.table("db.clicks").currentSnapshot().summary())
                    .containsEntry("tidewater.complete-through", minute(9).toString());
        }
    }

    @Test
    void aBadDeployThatDroppedRowsIsReplayedFromATime() {
        engine.run(clicks);
        produce(broker, 10, 20);
        engine.run(
                Pipeline.named("clicks").read(source(broker)).filter("id < 0").write(lake.table("db.clicks")));
        Instant deployedAt = minute(10);

        PipelinePosition.Reset reset = PipelinePosition.of(clicks).resetTo(deployedAt);
        reset.moves().forEach(System.out::println);
        assertThat(reset.moves()).hasToString("[" + split + ": 20 to 10 (10 to read again)]");
        assertThat(PipelinePosition.of(clicks).show().orElseThrow().lag())
                .as("after a dry run")
                .hasValue(0);
        reset.apply();
        engine.run(clicks);

        assertThat(ids()).isEqualTo(upTo(20));
    }

    @Test
    void aRollbackTakesThePositionBackWithTheRows() {
        long good = engine.run(clicks).snapshotId().orElseThrow();
        produce(broker, 10, 20);
        engine.run(Pipeline.named("clicks")
                .read(source(broker))
                .withColumn("id", "-id")
                .write(lake.table("db.clicks")));

        try (CatalogConnection connection = lake.open()) {
            Table table = connection.table("db.clicks");
            table.manageSnapshots().rollbackTo(good).commit();
        }
        engine.run(clicks);

        assertThat(ids()).isEqualTo(upTo(20));
    }

    @Test
    void aRollbackToBeforeARenameDoublesNothing() {
        long before = engine.run(clicks).snapshotId().orElseThrow();
        PipelinePosition.of(clicks).renameTo("views");
        produce(broker, 10, 20);
        engine.run(pipeline("views", source(broker)));

        try (CatalogConnection connection = lake.open()) {
            connection.table("db.clicks").manageSnapshots().rollbackTo(before).commit();
        }
        engine.run(pipeline("views", source(broker)));

        assertThat(ids()).isEqualTo(upTo(20));
    }

    @Test
    void aPipelineMovesToAnotherClusterWhoseOffsetsDiffer() {
        engine.run(clicks);
        try (LocalKafka other = LocalKafka.start()) {
            other.createTopic(topic, 1);
            produce(other, 7, 20);
            Pipeline moved = pipeline("clicks", source(other));
            assertThatThrownBy(() -> engine.run(moved)).hasMessageContainingAll("has been reading cluster", "resetTo");
            assertThat(PipelinePosition.of(moved).show().orElseThrow().problem())
                    .isPresent();
            assertThatThrownBy(() -> PipelinePosition.of(moved).resetTo(Map.of()))
                    .hasMessageContaining("another cluster");

            PipelinePosition.of(moved).resetTo(minute(10)).apply();
            engine.run(moved);
        }

        assertThat(ids()).isEqualTo(upTo(20));
    }

    @Test
    void aResetEndsALiveRunAndIsRefusedOnceThePositionHasMoved() {
        try (Job job = engine.start(clicks)) {
            Eventually.until(job, "all is in", () -> job.progress().rowsWritten() == 10);
            PipelinePosition.Reset stale = PipelinePosition.of(clicks).resetToEarliest();
            produce(broker, 10, 11);
            Eventually.until(job, "one more is in", () -> job.progress().rowsWritten() == 11);
            assertThatThrownBy(stale::apply).hasMessageContaining("has moved meanwhile");

            PipelinePosition.of(clicks).resetToLatest().apply();
            produce(broker, 11, 12);

            assertThatThrownBy(job::await)
                    .isInstanceOf(TakenOverException.class)
                    .hasMessageContaining("a reset");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"table", "topic", "files"})
    void resetsRenamesAndForgetsInEachKindOfSink(String kind) {
        Sink sink = switch (kind) {
            case "table" -> lake.table("db.clicks");
            case "topic" ->
                Kafka.at(broker.bootstrapServers()).topic(topic + "-copy").format(Json.allColumns());
            default -> FileSet.at(warehouse.resolve("out").toString()).format(Json.allColumns());
        };
        Pipeline first = Pipeline.named(topic).read(source(broker)).write(sink);
        Pipeline renamed = Pipeline.named(topic + "-new").read(source(broker)).write(sink);
        engine.run(first);

        PipelinePosition.of(first).resetTo(Map.of(split, 6L)).apply();
        PipelinePosition.of(first).renameTo(renamed.name());

        assertThatThrownBy(() -> engine.run(first)).hasMessageContaining("has moved to the name '" + renamed.name());
        assertThat(engine.run(renamed).rowsRead()).isEqualTo(4);
        assertThat(PipelinePosition.of(renamed).forget()).isTrue();
        assertThat(PipelinePosition.of(renamed).show()).isEmpty();
        assertThat(engine.run(renamed).rowsRead()).isEqualTo(10);
        assertThat(engine.run(renamed).rowsRead()).isZero();
    }

    @Test
    void startsFromAnotherSinksGroupAndMirrorsToItsOwn() throws Exception {
        TopicPartition partition = new TopicPartition(topic, 0);
        String group = "connect-" + topic;
        broker.admin()
                .alterConsumerGroupOffsets(group, Map.of(partition, new OffsetAndMetadata(7)))
                .all()
                .get();
        assertThatThrownBy(() -> engine.run(pipeline("clicks", source(broker).startAtGroup("mistyped"))))
                .hasMessageContaining("Group 'mistyped' has no offset");

        KafkaTopics source = source(broker).startAtGroup(group).mirrorOffsetsTo("tidewater-" + topic);
        RunResult done = engine.run(pipeline("clicks", source));

        assertThat(done.rowsWritten()).isEqualTo(3);
        assertThat(broker.admin()
                        .listConsumerGroupOffsets("tidewater-" + topic)
                        .partitionsToOffsetAndMetadata()
                        .get()
                        .get(partition)
                        .offset())
                .isEqualTo(10);
    }

    private Pipeline pipeline(String name, KafkaTopics source) {
        return Pipeline.named(name).read(source).write(lake.table("db.clicks")).commitEvery(Duration.ofMillis(100));
    }

    private KafkaTopics source(LocalKafka cluster) {
        return Kafka.at(cluster.bootstrapServers()).topic(topic).format(Json.of("id int"));
    }

    private void produce(LocalKafka cluster, int from, int to) {
        for (int id = from; id < to; id++) {
            byte[] value = ("{\"id\":" + id + "}").getBytes(UTF_8);
            cluster.producer().send(new ProducerRecord<>(topic, 0, minute(id).toEpochMilli(), null, value));
        }
        cluster.producer().flush();
    }

    private List<Integer> ids() {
        MemorySink rows = MemorySink.create();
        engine.run(Pipeline.named("check").read(lake.table("db.clicks")).write(rows));
        return rows.rows().stream()
                .map(row -> (Integer) row.values().get(0))
                .sorted()
                .toList();
    }

    private static List<Integer> upTo(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    private static Instant minute(int n) {
        return BEGINNING.plus(Duration.ofMinutes(n));
    }
}
