package dev.tidewater.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fields that appear late and conflict give one table, whatever the engine, its tasks and its time zone. */
class InferredTourTest {
    private static final String COLUMNS = "id long, ts timestamptz, local timestamp,"
            + " geo struct<lat:double, city:string>, items list<struct<n:long, sku:string>>, id_string string,"
            + " later double, later_string string, at boolean, at_timestamptz timestamptz";
    private static final String START = "2025-06-09T14:25:36.123456Z, 2025-06-09T14:25:36, Record(1.5, null),"
            + " [Record(1, null)], null, null, null, null, null)";
    private static final List<String> ROWS = List.of(
            "Record(1, " + START,
            "Record(2, " + START,
            "Record(3, " + START,
            "Record(4, null, null, Record(null, Oslo), null, null, null, null, null, null)",
            "Record(5, null, null, null, [null, Record(null, a)], null, null, null, null, null)",
            "Record(null, null, null, null, null, 006, null, null, null, null)",
            "Record(7, null, null, null, null, null, 1.0, null, null, 2025-06-09T14:25:36.500Z)",
            "Record(8, null, null, null, null, null, 2.5, null, null, null)",
            "Record(9, null, null, null, null, null, null, x, true, null)");
    private static final int JUNE_2025 = 55 * 12 + 5;

    private final LocalKafka broker = LocalKafka.shared();
    private final String topics = "inferred-" + UUID.randomUUID() + "-";

    @TempDir
    Path warehouse;

    @BeforeEach
    void createTopics() {
        broker.createTopic(topics + InferredVisit.RUNS, InferredVisit.PARTITIONS);
        broker.createTopic(topics + InferredVisit.STREAMS, InferredVisit.PARTITIONS);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void anyNumberOfTasksGivesTheSameTable(int tasks) throws IOException {
        new InferredVisit(EmbeddedEngine.create().parallelism(tasks), broker.bootstrapServers(), topics, warehouse)
                .load();

        assertBothTables();
    }

    @ParameterizedTest
    @CsvSource({"SPARK, Asia/Shanghai", "FLINK, America/Los_Angeles"})
    void eachEngineGivesTheSameTableInAnyTimeZone(EngineJvm engine, String zone) throws IOException {
        try (JavaProcess process = engine.command(InferredVisit.class, warehouse)
                .flags("-Duser.timezone=" + zone)
                .arguments(engine.toString(), broker.bootstrapServers(), topics, warehouse.toString())
                .start(warehouse.resolve("log"))) {
            process.awaitSuccess(StreamProcess.DEADLINE);
        }

        assertBothTables();
    }

    private void assertBothTables() throws IOException {
        try (CatalogConnection connection = IcebergCatalog.local(warehouse).open()) {
            for (String name : List.of(InferredVisit.RUNS, InferredVisit.STREAMS)) {
                Table table = connection.table("db." + name);
                assertThat(Schemas.describe(table.schema())).as(name).isEqualTo(COLUMNS);
                List<String> rows = new ArrayList<>();
                try (CloseableIterable<Record> records =
                        IcebergGenerics.read(table).build()) {
                    records.forEach(row -> rows.add(row.toString()));
                }
                assertThat(rows).as(name).containsExactlyInAnyOrderElementsOf(ROWS);
                try (CloseableIterable<FileScanTask> june = table.newScan()
                        .filter(Expressions.greaterThan("ts", "2025-06-01T00:00:00+00:00"))
                        .planFiles()) {
                    assertThat(june)
                            .extracting(task -> task.file().partition().get(0, Integer.class))
                            .containsOnly(JUNE_2025);
                }
            }
        }
    }
}
