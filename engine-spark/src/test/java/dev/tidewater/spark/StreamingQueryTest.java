package dev.tidewater.spark;

import static dev.tidewater.spark.TestSession.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Fault;
import dev.tidewater.testkit.Step;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.StreamingQueryWrapper;
import org.apache.spark.sql.execution.ui.SQLAppStatusStore;
import org.apache.spark.sql.execution.ui.SQLExecutionUIData;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryProgress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.collection.JavaConverters;

class StreamingQueryTest {
    private static final Duration OFTEN = Duration.ofMillis(100);

    private final Numbers numbers = new Numbers();
    private final SparkSession spark = SPARK.newSession();

    @Test
    void progressAndTheSqlPageShowRealRowsAndBytes() {
        numbers.produce("a", 700);
        numbers.produce("b", 300);
        try (Job job =
                SparkEngine.on(spark).start(numbers.flow().filter("n < 250").write(numbers.sink))) {
            StreamingQuery query = onlyQuery();
            assertThat(query.name()).isEqualTo(Numbers.NAME);
            Eventually.until(job, "Spark reports progress", () -> query.recentProgress().length > 0);

            StreamingQueryProgress first = query.recentProgress()[0];
            assertThat(first.numInputRows()).isEqualTo(1_000);
            assertThat(first.sink().numOutputRows()).isEqualTo(250);
            assertThat(first.sources()[0].description()).isEqualTo("memory source");
            assertThat(first.sources()[0].metrics())
                    .containsEntry("bytes read", "8000")
                    .containsEntry("bytes written", "2000")
                    .containsEntry("rows dropped", "750")
                    .containsEntry("offsets behind", "1000");
            Eventually.until(job, "the SQL page has the figures", () -> "750".equals(sqlMetric(query, "rows dropped")));
            assertThat(sqlMetric(query, "bytes read")).isEqualTo("8000");
        }
        assertThat(spark.streams().active()).isEmpty();
    }

    @Test
    void theSessionsCheckpointDirectoryIsNeitherReadNorWrittenAndItsSettingsStay(@TempDir Path checkpoints)
            throws IOException {
        Path stale = Files.createDirectories(checkpoints.resolve(Numbers.NAME).resolve("offsets"))
                .resolve("7");
        Files.writeString(stale, "v1\n{\"batchWatermarkMs\":0,\"batchTimestampMs\":0}\n99");
        spark.conf().set("spark.sql.streaming.checkpointLocation", checkpoints.toString());
        Object settings = spark.conf().getAll();

        for (int run = 0; run < 2; run++) {
            numbers.produce("a", 100);
            try (Job job = SparkEngine.on(spark).start(pipeline())) {
                numbers.awaitAllCommitted(job);
            }
        }

        numbers.assertExactlyOnce();
        assertThat(checkpoints.resolve(Numbers.NAME).toFile().list()).containsExactly("offsets");
        assertThat(stale.getParent().toFile().list()).containsExactly("7");
        assertThat((Object) spark.conf().getAll()).isEqualTo(settings);
        assertThat(spark.sparkContext().getLocalProperty("spark.job.description"))
                .isNull();
    }

    @Test
    void aStreamOutlivesAnOffsetLogThatCannotBeWritten() throws IOException {
        try (Job job = SparkEngine.on(spark).start(pipeline())) {
            StreamingQuery first = onlyQuery();
            String log = ((StreamingQueryWrapper) first).streamingQuery().resolvedCheckpointRoot();
            Path offsets = Path.of(URI.create(log)).resolve("offsets");
            Files.delete(offsets);
            Files.createFile(offsets);
            numbers.produce("a", 100);

            numbers.awaitAllCommitted(job);
            assertThat(first.exception().isDefined()).isTrue();
        }
        numbers.assertExactlyOnce();
    }

    @Test
    void oneQueryLastsThroughARecoveryAndRunsNoBatchWhileIdle() {
        Fault fault = numbers.faults.at(Step.READ).once().failTransiently();
        numbers.produce("a", 100);
        try (Job job = SparkEngine.on(spark).start(pipeline())) {
            StreamingQuery query = onlyQuery();
            numbers.awaitAllCommitted(job);
            long looks = numbers.faults.calls(Step.DISCOVER);
            Eventually.until(job, "it has been idle", () -> numbers.faults.calls(Step.DISCOVER) > looks + 3);

            assertThat(fault.hasStruck()).isTrue();
            assertThat(onlyQuery()).isSameAs(query);
            assertThat(Arrays.stream(query.recentProgress())
                            .filter(batch -> batch.durationMs().containsKey("addBatch")))
                    .as("the batch that failed and the one that did not")
                    .hasSize(2);
        }
        numbers.assertExactlyOnce();
    }

    @Test
    void stoppingTheQueryThroughSparkEndsTheJob() throws Exception {
        numbers.produce("a", 10);
        try (Job job = SparkEngine.on(spark).start(pipeline())) {
            numbers.awaitAllCommitted(job);
            Fault held = numbers.faults.at(Step.DISCOVER).hold();
            Eventually.until(job, "it waits for the source", held::hasStruck);

            onlyQuery().stop();

            assertThat(job.await().rowsWritten()).isEqualTo(10);
        }
    }

    @Test
    void aBadRecordFailsBothTheQueryAndTheJob() {
        try (Job job = SparkEngine.on(spark).start(pipeline())) {
            StreamingQuery query = onlyQuery();
            numbers.source.appendBadRecord("a", "it is torn");

            assertThatThrownBy(job::await)
                    .isInstanceOf(BadRecordException.class)
                    .hasMessageStartingWith("Pipeline 'numbers' stopped at a, offset 0: it is torn.");
            assertThat(query.exception().get()).hasMessageContaining("it is torn");
        }
    }

    private Pipeline pipeline() {
        return numbers.flow().write(numbers.sink).commitEvery(OFTEN);
    }

    private StreamingQuery onlyQuery() {
        assertThat(spark.streams().active()).hasSize(1);
        return spark.streams().active()[0];
    }

    private String sqlMetric(StreamingQuery query, String name) {
        SQLAppStatusStore store = spark.sharedState().statusStore();
        List<SQLExecutionUIData> executions = JavaConverters.seqAsJavaList(store.executionsList());
        for (SQLExecutionUIData execution : executions) {
            if (execution.description().contains(query.runId().toString())) {
                Map<Object, String> values =
                        JavaConverters.mapAsJavaMap(store.executionMetrics(execution.executionId()));
                for (var metric : JavaConverters.seqAsJavaList(execution.metrics())) {
                    if (metric.name().equals(name) && values.containsKey(metric.accumulatorId())) {
                        return values.get(metric.accumulatorId());
                    }
                }
            }
        }
        return "";
    }
}
