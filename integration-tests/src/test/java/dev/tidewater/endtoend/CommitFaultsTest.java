package dev.tidewater.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.Source;
import dev.tidewater.TakenOverException;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Fault;
import dev.tidewater.testkit.Faults;
import dev.tidewater.testkit.LateCommit;
import dev.tidewater.testkit.Step;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CommitFaultsTest {
    private final Engine engine = EmbeddedEngine.create();
    private final Faults faults = Faults.create();

    private IcebergCatalog lake;
    private Orders orders;

    @BeforeEach
    void createTopic(@TempDir Path warehouse) {
        lake = IcebergCatalog.local(warehouse);
        orders = new Orders(LocalKafka.shared(), lake);
        orders.produce(300);
    }

    @ParameterizedTest
    @EnumSource(Step.class)
    void aPassingFaultAtAnyStepLeavesEachMessageOnce(Step step) {
        Fault fault = faults.at(step).once().failTransiently();

        RunResult result = engine.run(faulty());

        assertThat(fault.hasStruck()).isTrue();
        assertThat(result.rowsWritten()).isEqualTo(300);
        orders.assertEachMessageIsInTheTableOnce();
    }

    @Test
    void aRunThatDiesNotKnowingThatItsCommitLandedIsResumedAfterIt() {
        faults.at(Step.AFTER_COMMIT).once().failPermanently();
        assertThatThrownBy(() -> engine.run(faulty())).isInstanceOf(PipelineException.class);
        long landed = orders.committedCount();

        RunResult resumed = engine.run(orders.pipeline());

        assertThat(landed).isPositive();
        assertThat(resumed.rowsWritten()).isEqualTo(300 - landed);
        orders.assertEachMessageIsInTheTableOnce();
    }

    @Test
    void aCommitThatArrivesAfterTheNextRunsClaimIsRefused() {
        LateCommit late = dieWithACommitInFlight();
        Faults second = Faults.create();
        Fault reading = second.at(Step.READ).hold();

        try (Job job = engine.start(OrdersStream.pipeline(second.around((Source) orders.source()), orders.sink()))) {
            assertThat(late.arrive()).isFalse();
            reading.heal();
            Eventually.until(job, "all is committed", orders::isAllCommitted);
        }

        orders.assertEachMessageIsInTheTableOnce();
    }

    @Test
    void aCommitThatArrivesBeforeTheNextRunsClaimCounts() {
        assertThat(dieWithACommitInFlight().arrive()).isTrue();

        assertThat(engine.run(orders.pipeline()).rowsWritten()).isLessThan(300);

        orders.assertEachMessageIsInTheTableOnce();
    }

    @Test
    void ofTwoLiveRunsTheLaterOneWins() {
        try (Repeating producer = Repeating.producing(orders);
                Job first = engine.start(orders.pipeline())) {
            Eventually.until(
                    first, "the first run commits", () -> first.progress().commits() > 1);
            try (Job second = engine.start(orders.pipeline())) {
                assertThatThrownBy(first::await).isInstanceOf(TakenOverException.class);
                producer.close();
                Eventually.until(second, "all is committed", orders::isAllCommitted);
            }
        }

        orders.assertEachMessageIsInTheTableOnce();
    }

    @Test
    void thePositionOutlivesEverySnapshotThatHeldIt() {
        engine.run(orders.pipeline());
        try (CatalogConnection connection = lake.open()) {
            OutsideMaintenance.compact(connection.table(Orders.TABLE));
            OutsideMaintenance.expire(connection.table(Orders.TABLE));
        }
        try (CatalogConnection connection = lake.open()) {
            assertThat(connection.table(Orders.TABLE).snapshots())
                    .singleElement()
                    .matches(snapshot -> snapshot.operation().equals("replace"));
        }
        orders.produce(30);

        assertThat(engine.run(orders.pipeline()).rowsWritten()).isEqualTo(30);

        orders.assertEachMessageIsInTheTableOnce();
    }

    @Test
    void aRollbackStopsTheLiveRunAndTheNextOneWritesTheLostRowsAgain() {
        try (Job job = engine.start(orders.pipeline());
                CatalogConnection connection = lake.open()) {
            Eventually.until(job, "all is committed", () -> job.progress().rowsWritten() == 300);
            long snapshot = job.progress().snapshotId().orElseThrow();
            orders.produce(1);
            Eventually.until(job, "more is committed", () -> job.progress().rowsWritten() == 301);
            connection
                    .table(Orders.TABLE)
                    .manageSnapshots()
                    .rollbackTo(snapshot)
                    .commit();
            orders.produce(1, 1);

            assertThatThrownBy(job::await)
                    .hasMessageContaining("expected " + orders.topic() + "-0 at offset 101 and found it at 100");
        }

        engine.run(orders.pipeline());

        orders.assertEachMessageIsInTheTableOnce();
    }

    @Test
    void filesWrittenForADroppedTableDoNotEnterItsSuccessor() {
        Fault commit = faults.at(Step.BEFORE_COMMIT).hold();
        try (Job job = engine.start(faulty());
                CatalogConnection connection = lake.open()) {
            Eventually.until(job, "a commit is ready", commit::hasStruck);
            TableIdentifier name = TableIdentifier.parse(Orders.TABLE);
            var schema = connection.table(Orders.TABLE).schema();
            connection.catalog().dropTable(name, false);
            connection.catalog().createTable(name, schema);
            commit.heal();

            assertThatThrownBy(job::await).isInstanceOf(PipelineException.class).hasMessageContaining("db.orders");
        }

        assertThat(orders.stored()).isEmpty();
    }

    private LateCommit dieWithACommitInFlight() {
        LateCommit late = faults.delayNextCommit();
        assertThatThrownBy(() -> engine.run(faulty().retryFor(Duration.ZERO))).hasMessageContaining("gave up");
        assertThat(late.isInFlight()).isTrue();
        return late;
    }

    private Pipeline faulty() {
        return OrdersStream.pipeline(faults.around((Source) orders.source()), faults.around(orders.sink()));
    }
}
