package dev.tidewater.flink;

import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.TableRef;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.testkit.Eventually;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 5, unit = TimeUnit.MINUTES)
class IcebergSourceTest {
    private final Fixture numbers = new Fixture();

    @TempDir
    private Path directory;

    @Test
    void aBoundedRunIsResumedAsAStream() {
        append(10);
        FlinkEngine.on(environment()).run(copy(table()).filter("n >= 0").write(numbers.sink));
        numbers.assertExactlyOnce();

        try (Job job = FlinkEngine.on(environment())
                .start(copy(table().stream()).write(numbers.sink).commitEvery(Fixture.OFTEN))) {
            append(10);
            Eventually.until(job, "the append is in", () -> numbers.sink.rows().size() >= 20);
        }
        numbers.assertExactlyOnce();
    }

    @Test
    void aStreamingTableHasEachRowOnce() {
        append(10);
        StreamExecutionEnvironment environment = environment();
        StreamTableEnvironment tables = StreamTableEnvironment.create(environment);
        Table rows = FlinkTables.stream(tables, copy(table().stream()));

        try (Job job = FlinkEngine.on(environment)
                .start(copy(FlinkTables.source(tables, rows)).write(numbers.sink))) {
            Eventually.until(
                    job, "the contents are in", () -> numbers.sink.rows().size() >= 10);
            append(10);
            Eventually.until(job, "the append is in", () -> numbers.sink.rows().size() >= 20);
        }
        numbers.assertExactlyOnce();
    }

    private void append(int rows) {
        numbers.produce(rows);
        FlinkEngine.on(environment()).run(numbers.flow().write(table()));
    }

    private TableRef table() {
        return IcebergCatalog.local(directory).table("db.numbers");
    }

    private static Flow copy(Source source) {
        return Pipeline.named("copy").read(source);
    }

    private static StreamExecutionEnvironment environment() {
        return TestCluster.shared().environment(Map.of("execution.checkpointing.interval", "100 ms"));
    }
}
