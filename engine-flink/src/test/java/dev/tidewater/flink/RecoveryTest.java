package dev.tidewater.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Job;
import dev.tidewater.RunResult;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Fault;
import dev.tidewater.testkit.Step;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.execution.SavepointFormatType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 5, unit = TimeUnit.MINUTES)
class RecoveryTest {
    private final Fixture numbers = new Fixture();

    @ParameterizedTest
    @CsvSource({"region, false", "full, true"})
    void aStreamSurvivesTheLossOfATaskManager(String failover, boolean checkpoints) throws Exception {
        try (TestCluster cluster = new TestCluster(2, 1, Map.of("jobmanager.execution.failover-strategy", failover));
                Job job =
                        start(cluster, checkpoints ? Map.of("execution.checkpointing.interval", "100 ms") : Map.of())) {
            numbers.produceAndAwait(job, 300);
            long generation = numbers.generation();
            Fault held = numbers.faults.at(Step.BEFORE_COMMIT).hold();
            numbers.produce(300);
            Eventually.until(job, "a commit is under way", held::hasStruck);
            numbers.produce(300);
            Eventually.until(
                    job, "all is read", () -> numbers.source.furthestRead().equals(numbers.source.ends()));

            cluster.flink.terminateTaskManager(0).get();
            cluster.flink.startTaskManager();
            held.heal();

            numbers.produceAndAwait(job, 300);
            job.close();
            assertThat(numbers.generation()).isGreaterThan(generation);
            assertThat(job.progress().rowsWritten()).isEqualTo(1_200);
        }
    }

    @Test
    void anIdleStreamCountsEachOutageFromItsOwnStart() {
        numbers.produce(3);
        FlinkEngine engine = FlinkEngine.on(TestCluster.shared().environment(Map.of()));
        try (Job job = engine.start(numbers.pipeline().retryFor(Fixture.OFTEN))) {
            numbers.produceAndAwait(job, 0);
            for (int outage = 0; outage < 2; outage++) {
                long generation = numbers.generation();
                numbers.faults.at(Step.READ).once().failTransiently();
                Eventually.until(job, "it has claimed again", () -> numbers.generation() > generation);
                long looks = numbers.faults.calls(Step.DISCOVER);
                Eventually.until(job, "it has idled", () -> numbers.faults.calls(Step.DISCOVER) > looks);
            }
            numbers.produceAndAwait(job, 3);
        }
    }

    @Test
    void theAdaptiveSchedulerRescalesARunningStream() throws Exception {
        Map<String, String> adaptive = Map.of(
                "jobmanager.scheduler", "adaptive",
                "jobmanager.adaptive-scheduler.submission.resource-stabilization-timeout", "100 ms",
                "jobmanager.adaptive-scheduler.executing.cooldown-after-rescaling", "0 ms",
                "jobmanager.adaptive-scheduler.executing.resource-stabilization-timeout", "100 ms",
                "jobmanager.adaptive-scheduler.rescale-trigger.max-delay", "0 ms");
        try (TestCluster cluster = new TestCluster(1, 1, adaptive);
                Job job = start(cluster, Map.of())) {
            numbers.produceAndAwait(job, 300);
            JobID id = cluster.runningJob();
            assertThat(parallelism(cluster, id)).isEqualTo(1);
            long generation = numbers.generation();

            cluster.flink.startTaskManager();
            Eventually.until(job, "it has claimed again", () -> numbers.generation() > generation);

            numbers.produceAndAwait(job, 300);
            assertThat(parallelism(cluster, id)).isEqualTo(2);
            job.close();
            assertThat(job.progress().rowsWritten()).isEqualTo(600);
        }
    }

    @Test
    void savepointsOfAnyAgeResumeFromTheSinkAtAnyParallelism(@TempDir Path directory) throws Exception {
        TestCluster cluster = TestCluster.shared();
        String folder = directory.toUri().toString();
        String old;
        String last;
        try (Job job = start(cluster, Map.of())) {
            numbers.produceAndAwait(job, 100);
            JobID id = cluster.runningJob();
            old = cluster.flink
                    .triggerSavepoint(id, folder, false, SavepointFormatType.CANONICAL)
                    .get();
            numbers.produceAndAwait(job, 100);
            Eventually.until(
                    job, "progress shows every row", () -> job.progress().rowsWritten() == 200);
            last = cluster.flink
                    .stopWithSavepoint(id, folder, false, SavepointFormatType.CANONICAL)
                    .get();
            assertThat(job.await().rowsWritten()).isEqualTo(200);
        }
        for (Map<String, String> restore : List.of(
                Map.of("execution.state-recovery.path", last, "parallelism.default", "3"),
                Map.of("execution.state-recovery.path", old, "parallelism.default", "1"))) {
            try (Job job = start(cluster, restore)) {
                numbers.produceAndAwait(job, 100);
                assertThat(cluster.flink
                                .getExecutionGraph(cluster.runningJob())
                                .get()
                                .getCheckpointStatsSnapshot()
                                .getLatestRestoredCheckpoint()
                                .getExternalPath())
                        .isEqualTo(restore.get("execution.state-recovery.path"));
                job.close();
                assertThat(job.progress().rowsWritten()).isEqualTo(100);
            }
        }
    }

    @Test
    void aRunThatFlinkStopsEarlyDoesNotPassForFinished(@TempDir Path directory) throws Exception {
        TestCluster cluster = TestCluster.shared();
        numbers.produce(10);
        Fault outage = numbers.faults.at(Step.READ).failTransiently();
        CompletableFuture<RunResult> run = CompletableFuture.supplyAsync(
                () -> FlinkEngine.on(cluster.environment(Map.of())).run(numbers.pipeline()));
        Eventually.until("the run reads", outage::hasStruck);

        cluster.flink
                .stopWithSavepoint(cluster.runningJob(), directory.toString(), true, SavepointFormatType.CANONICAL)
                .get();

        assertThatThrownBy(run::join).hasMessageContaining("was stopped before the end of the run");
    }

    private Job start(TestCluster cluster, Map<String, String> settings) {
        return FlinkEngine.on(cluster.environment(settings)).start(numbers.pipeline());
    }

    private static int parallelism(TestCluster cluster, JobID id) throws Exception {
        return cluster.flink
                .getExecutionGraph(id)
                .get()
                .getVerticesTopologically()
                .iterator()
                .next()
                .getParallelism();
    }
}
