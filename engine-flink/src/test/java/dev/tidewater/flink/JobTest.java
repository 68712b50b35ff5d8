package dev.tidewater.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Catalog;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Transform;
import dev.tidewater.column.Batch;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.spi.Stage;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Fault;
import dev.tidewater.testkit.Step;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 5, unit = TimeUnit.MINUTES)
class JobTest {
    private final Fixture numbers = new Fixture();
    private final TestCluster cluster = TestCluster.shared();

    @Test
    void aLocalEngineNeedsNoCluster() {
        numbers.produce(100);

        assertThat(FlinkEngine.local().run(numbers.pipeline()).rowsWritten()).isEqualTo(100);

        numbers.assertExactlyOnce();
    }

    @Test
    void theUsersEnvironmentIsLeftAsItWasEvenInBatchMode() {
        StreamExecutionEnvironment environment = cluster.environment(Map.of("execution.runtime-mode", "batch"));
        environment.fromSequence(0, Long.MAX_VALUE).sinkTo(new DiscardingSink<>());
        Map<String, String> settings = environment.getConfiguration().toMap();
        List<Transformation<?>> operators = List.copyOf(environment.getTransformations());
        numbers.produce(100);

        FlinkEngine.on(environment).run(numbers.pipeline());

        numbers.assertExactlyOnce();
        assertThat(environment.getConfiguration().toMap()).isEqualTo(settings);
        assertThat(environment.getTransformations()).isEqualTo(operators);
    }

    @Test
    void aDetachedJobCommitsAndPublishesMetrics() throws Exception {
        numbers.produce(100);
        JobClient job = FlinkEngine.on(cluster.environment(Map.of())).startDetached(numbers.pipeline());
        try {
            Eventually.until("all is committed", () -> metric(job, "tidewater.committed.rowsWritten") == 100);

            numbers.assertExactlyOnce();
            assertThat(metric(job, "tidewater.commits"))
                    .isEqualTo(numbers.sink.commits().size() - 1);
            assertThat(metric(job, "tidewater.rowsRead")).isEqualTo(100);
            assertThat(metric(job, "tidewater.bytesWritten")).isEqualTo(800);
            assertThat(metric(job, "Source: numbers.numRecordsIn")).isEqualTo(100);
        } finally {
            job.cancel().get();
            Eventually.until("the job has ended", job.getJobExecutionResult()::isDone);
        }
    }

    @Test
    void aJobThatFlinkCancelsSaysSoAndClosesItsConnections() throws Exception {
        try (Job job = FlinkEngine.on(cluster.environment(Map.of())).start(numbers.pipeline())) {
            numbers.produceAndAwait(job, 10);

            cluster.flink.cancelJob(cluster.runningJob()).get();

            assertThatThrownBy(job::await)
                    .isInstanceOf(PipelineException.class)
                    .hasMessageMatching("Pipeline 'numbers' stopped: Flink job \\w+ was cancelled");
        }
        Eventually.until(
                "every connection is closed",
                () -> numbers.source.openConnections() + numbers.sink.openConnections() == 0);
    }

    @Test
    void aClaimThatIsRefusedFailsTheStart() {
        Fault refusal = numbers.faults.at(Step.ENSURE_DESTINATION).failPermanently();

        assertThatThrownBy(() -> FlinkEngine.on(cluster.environment(Map.of())).start(numbers.pipeline()))
                .isInstanceOf(PipelineException.class)
                .hasMessage("Pipeline 'numbers' cannot start: " + refusal);
    }

    @Test
    void flinkShowsNoSecretOfTheCatalog(@TempDir Path directory) throws Exception {
        Catalog lake = IcebergCatalog.of(
                "lake", Map.of("type", "hadoop", "warehouse", directory.toString(), "s3.secret-access-key", "hunter2"));
        numbers.produce(10);
        try (Job job = FlinkEngine.on(cluster.environment(Map.of()))
                .start(numbers.flow().write(lake.table("db.t")))) {
            Eventually.until(job, "all is committed", () -> job.progress().rowsWritten() == 10);
            JobID id = cluster.runningJob();

            StringBuilder shown = new StringBuilder();
            for (String page : List.of("", "/plan", "/config", "/jobmanager/config", "/accumulators")) {
                try (var body = cluster.flink
                        .getRestAddress()
                        .get()
                        .resolve("/jobs/" + id + page)
                        .toURL()
                        .openStream()) {
                    shown.append(new String(body.readAllBytes(), StandardCharsets.UTF_8));
                }
            }

            assertThat(shown).contains("db.t").doesNotContain("hunter2");
        }
    }

    @Test
    void anErrorThatCannotBeSerializedKeepsItsWords() {
        numbers.produce(1);
        Pipeline pipeline = numbers.flow().transform(new Throwing()).write(numbers.sink);

        assertThatThrownBy(() -> FlinkEngine.on(cluster.environment(Map.of())).run(pipeline))
                .isInstanceOf(PipelineException.class)
                .hasMessage("Pipeline 'numbers' stopped: " + new Unserializable());
    }

    private record Throwing() implements Transform {
        @Override
        public Stage bind(Schema input) {
            return new Stage() {
                @Override
                public Schema schema() {
                    return input;
                }

                @Override
                public Batch apply(Batch batch) {
                    throw new Unserializable();
                }
            };
        }
    }

    private static final class Unserializable extends RuntimeException {
        final Thread captured = Thread.currentThread();
    }

    /** The sum over all subtasks. */
    private static long metric(JobClient job, String name) {
        return RecordingReporter.METRICS.entrySet().stream()
                .filter(metric -> metric.getValue().startsWith(job.getJobID().toString()))
                .filter(metric ->
                        metric.getValue().replaceAll("\\.\\d+\\.", ".").endsWith("." + name))
                .mapToLong(metric -> valueOf(metric.getKey()))
                .sum();
    }

    private static long valueOf(Metric metric) {
        return metric instanceof Gauge<?> gauge
                ? ((Number) gauge.getValue()).longValue()
                : ((org.apache.flink.metrics.Counter) metric).getCount();
    }
}
