package dev.tidewater.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.testkit.Eventually;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KafkaToIcebergTest {
    private final LocalKafka kafka = LocalKafka.shared();
    private final Engine engine = EmbeddedEngine.create();

    private IcebergCatalog lake;
    private Orders orders;

    @BeforeEach
    void createTopic(@TempDir Path warehouse) {
        lake = IcebergCatalog.local(warehouse);
        orders = new Orders(kafka, lake);
        orders.produce(30);
    }

    @Test
    void aRunReportsWhatItCommittedAndTheNextResumes() {
        RunResult first = engine.run(orders.pipeline());
        orders.produce(6);
        RunResult second = engine.run(orders.pipeline());

        assertThat(first.rowsWritten()).isEqualTo(30);
        assertThat(second.rowsRead()).isEqualTo(6);
        assertThat(second.positions()).isEqualTo(Map.of(split(0), 12L, split(1), 12L, split(2), 12L));
        try (CatalogConnection connection = lake.open()) {
            assertThat(second.snapshotId())
                    .hasValue(connection.table(Orders.TABLE).currentSnapshot().snapshotId());
        }
        orders.assertEachMessageIsInTheTableOnce();
    }

    @Test
    void tombstonesAndFilteredRowsMoveThePositionWithoutARow() {
        orders.produceOther(0, null);
        Pipeline nothingPasses =
                Pipeline.named("none").read(orders.source()).filter("id < 0").write(orders.sink());

        RunResult result = engine.run(nothingPasses);

        assertThat(result.rowsDropped()).isEqualTo(31);
        assertThat(result.count(Counter.TOMBSTONES)).isEqualTo(1);
        assertThat(result.positions()).containsEntry(split(0), 11L);
        assertThat(orders.stored()).isEmpty();
        assertThat(engine.run(nothingPasses).rowsRead()).isZero();
    }

    @Test
    void aRunEndsAtAnAbortedTransaction() {
        try (Producer<byte[], byte[]> producer =
                kafka.newProducer(Map.of("transactional.id", "t" + UUID.randomUUID()))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(orders.topic(), 0, null, "{\"id\":-1}".getBytes(UTF_8)));
            producer.flush();
            producer.abortTransaction();
        }

        // The broker writes the marker just after the abort has returned.
        Eventually.until(
                "a run passes the marker",
                () -> engine.run(orders.pipeline()).positions().get(split(0)) == 12);

        orders.assertEachMessageIsInTheTableOnce();
    }

    @Test
    void aBadRecordNamesItsPlaceAndNothingAfterItIsCommitted() {
        long offset = orders.produceOther(1, "{\"id\":\"12,50\"}");
        orders.produce(30);

        assertThatThrownBy(() -> engine.run(orders.pipeline()))
                .isInstanceOf(BadRecordException.class)
                .hasMessageStartingWith("Pipeline 'orders' stopped at " + split(1) + ", offset " + offset
                        + ": field 'id' is \"12,50\"");
        assertThat(orders.stored()).noneMatch(row -> row.partition() == 1 && row.offset() >= offset);
    }

    @Test
    void aStreamCommitsWhenItHasCaughtUpWithoutWaitingForTheInterval() {
        try (Job job = engine.start(orders.pipeline().commitEvery(Duration.ofDays(1)))) {
            Eventually.until(job, "the backlog is committed", orders::isAllCommitted);
        }

        orders.assertEachMessageIsInTheTableOnce();
    }

    @Test
    void aPartitionAddedWhileRunningIsReadFromItsBeginning() throws Exception {
        try (Job job = engine.start(orders.pipeline())) {
            kafka.admin()
                    .createPartitions(Map.of(orders.topic(), NewPartitions.increaseTo(5)))
                    .all()
                    .get();
            orders.produce(50, 5);
            Eventually.until(job, "all is committed", orders::isAllCommitted);
        }

        orders.assertEachMessageIsInTheTableOnce();
    }

    @Test
    void aStartAtLatestIsResolvedOnce() {
        Pipeline fromNow = OrdersStream.pipeline(orders.source().startAtLatest(), orders.sink());
        assertThat(engine.run(fromNow).rowsRead()).isZero();
        orders.produce(6);

        assertThat(engine.run(fromNow).rowsWritten()).isEqualTo(6);
    }

    @Test
    void retentionPastThePositionFailsUnlessTheUserAcceptsTheGap() throws Exception {
        engine.run(orders.pipeline());
        orders.produce(30);
        kafka.admin()
                .deleteRecords(Map.of(new TopicPartition(orders.topic(), 0), RecordsToDelete.beforeOffset(14)))
                .all()
                .get();

        assertThatThrownBy(() -> engine.run(orders.pipeline())).hasMessageContainingAll(split(0), "skipLostOffsets");
        RunResult result = engine.run(OrdersStream.pipeline(orders.source().skipLostOffsets(), orders.sink()));

        assertThat(result.count(Counter.LOST_OFFSETS)).isEqualTo(4);
        assertThat(result.rowsWritten()).isEqualTo(26);
    }

    @Test
    void aRecreatedTopicIsRefused() throws Exception {
        engine.run(orders.pipeline());
        kafka.admin().deleteTopics(List.of(orders.topic())).all().get();
        kafka.createTopic(orders.topic(), Orders.PARTITIONS);

        assertThatThrownBy(() -> engine.run(orders.pipeline()))
                .hasMessageStartingWith("Pipeline 'orders' cannot start")
                .hasMessageContainingAll("deleted and created again", "new pipeline name");
    }

    @Test
    void aMissingTopicFailsTheStartAndCreatesNoTable() {
        Pipeline typo = OrdersStream.pipeline(OrdersStream.source(kafka.bootstrapServers(), "odrers"), orders.sink());

        assertThatThrownBy(() -> engine.run(typo)).hasMessageContainingAll("cannot start", "odrers");
        try (CatalogConnection connection = lake.open()) {
            assertThat(connection.catalog().tableExists(TableIdentifier.parse(Orders.TABLE)))
                    .isFalse();
        }
    }

    @Test
    void aStreamRidesOutABrokerThatIsKilled() {
        try (LocalKafka own = LocalKafka.start()) {
            Orders onOwn = new Orders(own, lake);
            onOwn.produce(30);
            try (Job job = engine.start(onOwn.pipeline())) {
                Eventually.until(job, "the backlog is committed", onOwn::isAllCommitted);
                own.restart();
                onOwn.produce(30);
                Eventually.until(job, "the new messages are committed", onOwn::isAllCommitted);
            }
            onOwn.assertEachMessageIsInTheTableOnce();
        }
    }

    private String split(int partition) {
        return orders.topic() + "-" + partition;
    }
}
