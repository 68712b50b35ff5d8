package dev.tidewater.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Fault;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.testkit.Step;
import dev.tidewater.value.Schemas;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pipelines that start from a table. The tables are flows, so both bridges are under test. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class TableSourceTest {
    private static final String CHECKPOINTS = "execution.checkpointing.interval";
    private static final String RESTORE = "execution.state-recovery.path";

    private final Fixture numbers = new Fixture();
    private final TestCluster cluster = TestCluster.shared();

    @ParameterizedTest
    @ValueSource(strings = {"streaming", "batch"})
    void aBoundedTableIsCommittedOnceThroughRetriesOfItsTasks(String mode) {
        numbers.produce(5_000);
        List<Fault> faults = Stream.of(Step.READ, Step.FLUSH, Step.AFTER_COMMIT)
                .map(step -> numbers.faults.at(step).once().failTransiently())
                .toList();
        Session session = new Session(Map.of("execution.runtime-mode", mode, CHECKPOINTS, "10 ms"));

        RunResult result = session.engine.run(session.into(FlinkTables.read(session.tables, numbers.flow())));

        assertThat(faults).allMatch(Fault::hasStruck);
        numbers.assertExactlyOnce();
        assertThat(numbers.sink.commits())
                .filteredOn(commit -> !commit.rows().isEmpty())
                .hasSize(1);
        assertThat(result.rowsWritten()).isEqualTo(5_000);
        assertThat(session.environment.getTransformations()).isEmpty();
    }

    @Test
    void aBoundedTableOverwritesItsDestination() {
        numbers.produce(100);
        Session session = new Session(Map.of());
        Pipeline append = session.into(FlinkTables.read(session.tables, numbers.flow()));

        session.engine.run(append.flow().write(numbers.sink.overwrite()));

        numbers.assertExactlyOnce();
        assertThat(numbers.sink.commits())
                .filteredOn(commit -> commit.replaces())
                .hasSize(1);
    }

    @Test
    void aBoundedTableIsNotCommittedAgainWhenItsCommitterIsLostAfterTheCommit() throws Exception {
        numbers.produce(100);
        Fault held = numbers.faults.at(Step.AFTER_COMMIT).once().hold();
        try (TestCluster own = new TestCluster(1, 2, Map.of())) {
            Session session = new Session(own.environment(Map.of()));
            try (Job job = session.engine.start(session.into(FlinkTables.read(session.tables, numbers.flow())))) {
                Eventually.until(job, "the commit is in", held::hasStruck);

                own.flink.terminateTaskManager(0).get();
                own.flink.startTaskManager();

                assertThat(job.await().rowsWritten()).isEqualTo(100);
            }
        }
        numbers.assertExactlyOnce();
    }

    @Test
    void aBoundedTableCommitsNothingIfItIsDrainedOrClosed(@TempDir Path directory) throws Exception {
        Session session = new Session(Map.of());
        Table endless = session.tables.fromDataStream(session.environment.fromSequence(0, Long.MAX_VALUE));
        Job job = session.engine.start(Pipeline.named("slow")
                .read(FlinkTables.source(session.tables, endless))
                .filter("f0 < 10")
                .write(numbers.faults.around(numbers.sink)));
        Eventually.until(job, "it writes", () -> numbers.faults.calls(Step.WRITE) > 0);
        JobID id = cluster.runningJob();

        assertThatThrownBy(() -> cluster.flink
                        .stopWithSavepoint(id, directory.toString(), true, SavepointFormatType.CANONICAL)
                        .get())
                .isInstanceOf(ExecutionException.class);
        assertThatThrownBy(job::close).isInstanceOf(PipelineException.class).hasMessageEndingWith("was cancelled");

        assertThat(numbers.sink.rows()).isEmpty();
    }

    @Test
    void anUnboundedTableIsCommittedOnceThroughFaultsAndSavepoints(@TempDir Path directory) throws Exception {
        String folder = directory.toUri().toString();
        String old;
        String last;
        numbers.produce(3);
        try (Job job = stream(Map.of())) {
            numbers.produceAndAwait(job, 97);
            for (Step step : List.of(Step.READ, Step.FLUSH, Step.AFTER_COMMIT)) {
                Fault fault = numbers.faults.at(step).once().failTransiently();
                numbers.produceAndAwait(job, 100);
                assertThat(fault.hasStruck()).isTrue();
            }
            JobID id = cluster.runningJob();
            old = cluster.flink
                    .triggerSavepoint(id, folder, false, SavepointFormatType.CANONICAL)
                    .get();
            numbers.produceAndAwait(job, 100);
            last = cluster.flink
                    .stopWithSavepoint(id, folder, false, SavepointFormatType.CANONICAL)
                    .get();
            assertThat(job.await().rowsWritten()).isEqualTo(500);
        }

        Map<String, String> restore =
                Map.of(RESTORE, last, "parallelism.default", "3", "execution.checkpointing.savepoint-dir", folder);
        try (Job job = stream(restore)) {
            numbers.produceAndAwait(job, 100);
            job.close();
            assertThat(job.progress().rowsWritten()).isEqualTo(100);
        }

        try (Job job = stream(Map.of(RESTORE, old))) {
            assertThatThrownBy(job::await).hasMessageContaining("the savepoint or checkpoint does not end where");
        }
        try (Job job = stream(Map.of())) {
            assertThatThrownBy(job::await).hasMessageContaining("starts from no savepoint or checkpoint");
        }
        numbers.assertExactlyOnce();
    }

    @Test
    void windowsWaitForASplitThatLagsBehindTheOthers() {
        Session session = new Session(
                Map.of(CHECKPOINTS, "100 ms", "parallelism.default", "1", "pipeline.auto-watermark-interval", "1 ms"));
        MemorySource events = MemorySource.of(Schemas.parse("ts timestamptz"));
        LongStream.of(0, 500, 1_200, 5_000).forEach(ms -> events.append("ahead", at(ms)));
        events.skip("behind", 0);
        Flow flow = Pipeline.named("events").read(numbers.faults.around(events));
        session.tables.createTemporaryView("events", FlinkTables.stream(session.tables, flow, "ts", Duration.ZERO));
        Table counts = session.tables.sqlQuery("SELECT COUNT(*) AS n FROM TABLE(TUMBLE(TABLE events,"
                + " DESCRIPTOR(rowtime), INTERVAL '1' SECOND)) GROUP BY window_start, window_end");

        try (Job job = session.engine.start(session.into(counts))) {
            Eventually.until(job, "one split is far ahead", () -> numbers.faults.calls(Step.READ) > 10);
            LongStream.of(700, 5_000).forEach(ms -> events.append("behind", at(ms)));
            Eventually.until(
                    job, "two windows have closed", () -> numbers.sink.rows().size() == 2);
        }

        assertThat(numbers.sink.rows()).extracting(row -> row.values().get(0)).containsExactly(3L, 1L);
    }

    @Test
    void whatCannotBeCommittedIsRefusedBeforeTheDestinationIsTouched() {
        Session session = new Session(Map.of());
        Table stream = FlinkTables.stream(session.tables, numbers.flow());
        session.tables.createTemporaryView("numbers", stream);
        Table counts = session.tables.sqlQuery("SELECT n, COUNT(*) AS c FROM numbers GROUP BY n");
        Table interval = session.tables.sqlQuery("SELECT INTERVAL '1' DAY AS d");

        assertThatThrownBy(() -> session.engine.start(session.into(counts)))
                .hasMessageStartingWith("Pipeline 'numbers' cannot start: Flink table (n, c) is an updating table,"
                        + " because of its GroupAggregate,");
        assertThatThrownBy(() -> session.engine.run(session.into(stream))).hasMessageContaining("Use start");
        assertThatThrownBy(() -> session.engine.start(session.into(stream))).hasMessageContaining("Set " + CHECKPOINTS);
        assertThatThrownBy(() -> session.engine.run(session.into(interval)))
                .hasMessageContaining("column 'd' is of Flink's type INTERVAL");
        assertThat(numbers.sink.exists()).isFalse();
    }

    private static OffsetDateTime at(long millis) {
        return Instant.ofEpochMilli(millis).atOffset(ZoneOffset.UTC);
    }

    private Job stream(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.put(CHECKPOINTS, "100 ms");
        Session session = new Session(all);
        return session.engine.start(session.into(FlinkTables.stream(session.tables, numbers.flow())));
    }

    private final class Session {
        final StreamExecutionEnvironment environment;
        final StreamTableEnvironment tables;
        final FlinkEngine engine;

        Session(Map<String, String> settings) {
            this(cluster.environment(settings));
        }

        Session(StreamExecutionEnvironment environment) {
            this.environment = environment;
            tables = StreamTableEnvironment.create(environment);
            engine = FlinkEngine.on(environment);
        }

        Pipeline into(Table table) {
            return Pipeline.named(Fixture.NAME)
                    .read(FlinkTables.source(tables, table))
                    .write(numbers.faults.around(numbers.sink));
        }
    }
}
