package dev.tidewater.spark;

import static dev.tidewater.spark.TestSession.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.files.FileSet;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.iceberg.IcebergTable;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.Step;
import dev.tidewater.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.iceberg.Schema;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files and snapshots, whose splits each end and keep appearing, and overwrites, which wait for the last end. */
class EndingSplitsTest {
    private final SparkEngine engine = SparkEngine.on(SPARK);
    private final Numbers numbers = new Numbers();

    @TempDir
    private Path folder;

    @TempDir
    private Path elsewhere;

    @Test
    void eachFileAndEachSnapshotIsReadOnceThroughAReplayAndThenLeavesTheCheckpoint() throws IOException {
        Flow files = Pipeline.named("files")
                .read(FileSet.at(folder).format(Json.of("n long")).watch(Duration.ZERO));
        IcebergTable table = IcebergCatalog.local(elsewhere).table("db.numbers");
        Path checkpoint = elsewhere.resolve("checkpoint");

        try (Job load = engine.start(files.write(table).commitEvery(Duration.ofMillis(100)))) {
            arrive("first.jsonl", 1, load);
            Dataset<Row> both = SparkTables.stream(SPARK, files)
                    .union(SparkTables.stream(SPARK, Pipeline.named("snapshots").read(table.stream())));
            Pipeline copy = Pipeline.named("copy")
                    .read(SparkTables.source(both, checkpoint.toString()))
                    .write(numbers.faults.around(numbers.sink));
            engine.run(copy);
            arrive("second.jsonl", 2, load);
            numbers.faults.at(Step.BEFORE_COMMIT).once().failPermanently();
            assertThatThrownBy(() -> engine.run(copy)).hasMessageContaining("injected fault");
            arrive("third.jsonl", 3, load);

            assertThat(engine.run(copy).commits()).isEqualTo(2);
            assertThat(engine.run(copy).commits()).isZero();
        }

        assertThat(numbers.committed()).containsExactly(1L, 1L, 2L, 2L, 3L, 3L);
        assertThat(checkpoint.resolve("offsets/2"))
                .content()
                .contains("third.jsonl#")
                .doesNotContain("first.jsonl#", "second.jsonl#");
    }

    @Test
    void aFlowOrABatchOverwritesInOneCommitAndAStreamingDatasetMayNot() {
        Sink overwrite = new Overwriting(numbers.sink.fullAt(100));
        numbers.produce("a", 250);
        Dataset<Row> stream = SparkTables.stream(SPARK, numbers.flow());

        assertThatThrownBy(() -> engine.run(Pipeline.named("stream")
                        .read(SparkTables.source(stream, elsewhere.toString()))
                        .write(overwrite)))
                .hasMessageContaining("an overwrite commits once, and a streaming Dataset");
        assertThat(numbers.sink.exists()).isFalse();

        engine.run(numbers.flow().write(overwrite));
        engine.run(Pipeline.named("batch")
                .read(SparkTables.source(SPARK.range(300)))
                .write(overwrite));

        assertThat(numbers.sink.commits())
                .extracting(commit -> commit.rows().size())
                .filteredOn(rows -> rows > 0)
                .containsExactly(250, 300);
    }

    private void arrive(String name, long number, Job load) throws IOException {
        Files.move(Files.writeString(elsewhere.resolve(name), "{\"n\": " + number + "}"), folder.resolve(name));
        Eventually.until(load, name + " is in the table", () -> load.progress().rowsWritten() >= number);
    }

    private record Overwriting(Sink sink) implements Sink {
        @Override
        public SinkCommitter openCommitter(String pipeline, Schema input) {
            return sink.openCommitter(pipeline, input);
        }

        @Override
        public boolean isOverwrite() {
            return true;
        }
    }
}
