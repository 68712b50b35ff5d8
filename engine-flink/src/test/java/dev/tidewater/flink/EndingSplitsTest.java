package dev.tidewater.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import dev.tidewater.files.FileSet;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.iceberg.IcebergTable;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Files and snapshots, whose splits each end and keep appearing, and overwrites, which wait for the last end. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class EndingSplitsTest {
    private final StreamExecutionEnvironment environment = TestCluster.shared()
            .environment(Map.of("execution.checkpointing.interval", "100 ms", "parallelism.default", "1"));
    private final StreamTableEnvironment tables = StreamTableEnvironment.create(environment);
    private final FlinkEngine engine = FlinkEngine.on(environment);
    private final MemorySink sink = MemorySink.create();

    @TempDir
    private Path folder;

    @TempDir
    private Path elsewhere;

    @Test
    void eachFileAndEachSnapshotIsReadOnceByAPipelineAndAsATable() throws IOException {
        Flow files = Pipeline.named("files").read(watch("n long"));
        IcebergTable table = IcebergCatalog.local(elsewhere).table("db.numbers");
        arrive("b.jsonl", "{\"n\": 1}");

        try (Job load = engine.start(files.write(table).commitEvery(Fixture.OFTEN))) {
            Eventually.until(load, "the table has a row", () -> load.progress().rowsWritten() > 0);
            Flow snapshots = Pipeline.named("snapshots").read(table.stream());
            Table both = FlinkTables.stream(tables, files).unionAll(FlinkTables.stream(tables, snapshots));
            try (Job job = engine.start(write(both, sink))) {
                Eventually.until(job, "the first row has come both ways", () -> values().size() >= 2);
                arrive("a.jsonl", "{\"n\": 2}");
                Eventually.until(job, "the second has too", () -> values().size() >= 4);
            }
        }

        assertThat(values()).containsExactlyInAnyOrder(1L, 1L, 2L, 2L);
    }

    @Test
    void windowsCloseAlthoughAFileEndsBetweenTwoWatermarks() throws IOException {
        arrive("a.jsonl", "{\"ts\": \"2024-02-29T12:00:00Z\"}\n{\"ts\": \"2024-02-29T12:00:05Z\"}");
        Flow events = Pipeline.named("events").read(watch("ts timestamptz"));
        tables.createTemporaryView("events", FlinkTables.stream(tables, events, "ts", Duration.ZERO));
        Table counts = tables.sqlQuery("SELECT COUNT(*) AS n FROM TABLE(TUMBLE(TABLE events,"
                + " DESCRIPTOR(rowtime), INTERVAL '1' SECOND)) GROUP BY window_start, window_end");

        try (Job job = engine.start(write(counts, sink))) {
            Eventually.until(job, "a window has closed", () -> !values().isEmpty());
        }

        assertThat(values()).containsExactly(1L);
    }

    @Test
    void aFlowOrABoundedTableOverwritesInOneCommit() throws IOException {
        arrive("a.jsonl", "{\"n\": 1}");
        arrive("b.jsonl", "{\"n\": 2}");
        Flow files = Pipeline.named("files").read(watch("n long"));
        Sink overwrite = new Overwriting(sink.fullAt(1));

        engine.run(files.write(overwrite));
        engine.run(write(FlinkTables.read(tables, files), overwrite));

        assertThat(sink.commits())
                .extracting(commit -> commit.rows().size())
                .filteredOn(rows -> rows > 0)
                .containsExactly(2, 2);
    }

    private Source watch(String schema) {
        return FileSet.at(folder).format(Json.of(schema)).watch(Duration.ZERO);
    }

    private void arrive(String name, String text) throws IOException {
        Files.move(Files.writeString(elsewhere.resolve(name), text), folder.resolve(name));
    }

    private Pipeline write(Table table, Sink destination) {
        return Pipeline.named("out").read(FlinkTables.source(tables, table)).write(destination);
    }

    private List<Object> values() {
        return sink.rows().stream().map(row -> row.values().get(0)).toList();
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
