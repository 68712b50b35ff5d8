package dev.tidewater.spark;

import static dev.tidewater.spark.TestSession.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Fault;
import dev.tidewater.testkit.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.LongStream;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatasetSourceTest {
    private final Numbers numbers = new Numbers();
    private final SparkEngine engine = SparkEngine.on(SPARK);

    @TempDir
    private Path directory;

    @Test
    void aBatchIsCommittedOnceForEachRunThroughAnOutageThatOutlastsTaskRetries() {
        Fault outage = numbers.faults.at(Step.FLUSH).times(3).failTransiently();
        Pipeline pipeline = Pipeline.named("range")
                .read(SparkTables.source(SPARK.range(0, 5_000, 1, 1)))
                .filter("id < 3000")
                .write(numbers.faults.around(numbers.sink.fullAt(1_000)));

        RunResult result = engine.run(pipeline);

        assertThat(outage.strikes()).isEqualTo(3);
        assertThat(numbers.committed())
                .isEqualTo(LongStream.range(0, 3_000).boxed().toList());
        assertThat(result.commits()).isEqualTo(1);
        assertThat(result.rowsDropped()).isEqualTo(2_000);
        engine.run(pipeline);
        assertThat(numbers.committed()).hasSize(6_000);
        engine.run(pipeline.flow().write(numbers.sink.overwrite()));
        assertThat(numbers.committed()).hasSize(3_000);
    }

    @Test
    void aBatchThatFailsInOnePartitionCommitsNothing() {
        Dataset<Row> rows = SPARK.range(0, 100, 1, 4).selectExpr("if(id = 99, raise_error('no 99'), id) AS n");

        assertThatThrownBy(() -> engine.run(pipeline(SparkTables.source(rows))))
                .isInstanceOf(PipelineException.class)
                .hasMessageStartingWith("Pipeline 'numbers' stopped: ")
                .hasMessageContaining("no 99");
        assertThat(numbers.sink.rows()).isEmpty();
    }

    @Test
    void closingABatchCancelsIt() {
        Fault held = numbers.faults.at(Step.FLUSH).hold();
        try (Job job = engine.start(pipeline(SparkTables.source(SPARK.range(0, 10, 1, 1))))) {
            Eventually.until(job, "it writes", held::hasStruck);
            job.close();
            assertThat(job.await().commits()).isZero();
        } finally {
            held.heal();
        }
    }

    @Test
    void closingABatchThatIsStillBeingPlannedCancelsIt() {
        numbers.produce("a", 10);
        Fault planning = numbers.faults.at(Step.DISCOVER).hold();
        numbers.faults.at(Step.FLUSH).hold();
        try (Job job = engine.start(pipeline(SparkTables.source(SparkTables.read(SPARK, numbers.flow()))))) {
            try {
                Eventually.until(job, "it plans", planning::hasStruck);
                Thread closer = new Thread(job::close);
                closer.start();
                Eventually.until(job, "close() waits", () -> closer.getState() == Thread.State.WAITING);
                planning.heal();

                assertThat(job.await(Duration.ofMinutes(2)).map(RunResult::commits))
                        .contains(0L);
            } finally {
                numbers.faults.healAll();
            }
        }
    }

    @Test
    void aMicroBatchThatSparkReplaysIsCommittedOnce() {
        numbers.produce("a", 100);
        numbers.faults.at(Step.AFTER_COMMIT).once().failPermanently();
        assertThatThrownBy(() -> engine.run(stream("checkpoint"))).hasMessageContaining("injected fault");
        numbers.assertExactlyOnce();

        numbers.produce("a", 50);
        assertThat(engine.run(stream("checkpoint")).rowsWritten()).isEqualTo(50);

        numbers.assertExactlyOnce();
        assertThat(numbers.sink.unsettledRows()).isEmpty();
    }

    @Test
    void aStreamRestartsFromItsCheckpointAfterAnOutage() {
        numbers.produce("a", 100);
        try (Job job = engine.start(stream("checkpoint").commitEvery(Duration.ofMillis(100)))) {
            numbers.awaitAllCommitted(job);
            Fault outage = numbers.faults.at(Step.FLUSH).times(3).failTransiently();
            numbers.produce("a", 100);
            numbers.awaitAllCommitted(job);
            assertThat(outage.strikes()).isEqualTo(3);
        }
        numbers.assertExactlyOnce();
        assertThat(SPARK.streams().active()).isEmpty();
    }

    @Test
    void aCheckpointThatIsNewOrOutOfDateIsRefused() throws IOException {
        numbers.produce("a", 10);
        engine.run(stream("checkpoint"));
        FileUtils.copyDirectory(
                directory.resolve("checkpoint").toFile(),
                directory.resolve("old").toFile());
        numbers.produce("a", 10);
        engine.run(stream("checkpoint"));
        numbers.produce("a", 10);

        // The copy would put more into its batch 1 than the batch 1 that was committed.
        assertThatThrownBy(() -> engine.run(stream("old"))).hasMessageContaining("Rows would be lost or written twice");
        assertThatThrownBy(() -> engine.run(stream("new")))
                .hasMessageStartingWith("Pipeline 'numbers' stopped: its checkpoint has a batch 0 of query ")
                .hasMessageContaining("memory sink, which holds batches up to 1 of query ");
        assertThat(numbers.committed()).hasSize(20);

        engine.run(stream("checkpoint"));
        numbers.assertExactlyOnce();
    }

    @Test
    void aStreamNeedsACheckpointAndADatasetNeedsSpark() {
        assertThatThrownBy(() -> SparkTables.source(SparkTables.stream(SPARK, numbers.flow())))
                .hasMessageContaining("SparkTables.source(rows, checkpointLocation)");
        assertThatThrownBy(() -> EmbeddedEngine.create().run(pipeline(SparkTables.source(SPARK.range(1)))))
                .hasMessageContaining("a Spark Dataset can be read only by the engine that it belongs to");
    }

    private Pipeline stream(String checkpoint) {
        Dataset<Row> rows = SparkTables.stream(SPARK, numbers.flow());
        return pipeline(SparkTables.source(rows, directory.resolve(checkpoint).toString()));
    }

    private Pipeline pipeline(Source source) {
        return Pipeline.named(Numbers.NAME).read(source).write(numbers.faults.around(numbers.sink));
    }
}
