package dev.tidewater.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CollectionUtil;
import org.apache.flink.util.ExceptionUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 5, unit = TimeUnit.MINUTES)
class TypesTest {
    private static final String ALL_BUT_UUID = "b boolean, i int, l long, f float, d double, narrow decimal(9,2),"
            + " wide decimal(38,10), dt date, t time, ts timestamp, tz timestamptz, ns timestamp_ns, nz timestamptz_ns,"
            + " s string, fx fixed(3), bin binary, ls list<long>, m map<string, struct<x int, tags list<string>>>";
    private static final LocalDateTime MICROS = LocalDateTime.parse("1969-12-31T23:59:59.999999");
    private static final LocalDateTime NANOS = LocalDateTime.parse("2024-02-29T12:00:00.000000001");

    private final StreamExecutionEnvironment environment =
            TestCluster.shared().environment(Map.of("execution.runtime-mode", "batch", "parallelism.default", "1"));
    private final StreamTableEnvironment tables = StreamTableEnvironment.create(environment);
    private final MemorySink sink = MemorySink.create();

    @Test
    void everyTypeSurvivesTheWayIntoATableAndBack() {
        Schema schema = Schemas.parse(ALL_BUT_UUID);
        GenericRecord point = GenericRecord.create(schema.findType("m.value").asStructType());
        point.set(0, 7);
        point.set(1, Arrays.asList("", null));
        MemorySource source = MemorySource.of(schema);
        source.append(
                "a",
                true,
                Integer.MIN_VALUE,
                Long.MAX_VALUE,
                -0.0f,
                Double.MIN_VALUE,
                new BigDecimal("-9999999.99"),
                new BigDecimal("-1234567890123456789012345678.0123456789"),
                LocalDate.parse("1582-10-10"),
                LocalTime.parse("23:59:59.999"),
                MICROS,
                MICROS.atOffset(ZoneOffset.UTC),
                NANOS,
                NANOS.atOffset(ZoneOffset.UTC),
                "naïve 🌊",
                new byte[] {0, -1, 7},
                ByteBuffer.wrap(new byte[] {-128, 0}),
                Arrays.asList(1L, null),
                Map.of("origin", point));
        source.append("a", new Object[schema.columns().size()]);
        tables.createTemporaryView(
                "typed", FlinkTables.read(tables, Pipeline.named("typed").read(source)));
        // Sorting takes the rows through Flink's binary form.
        Table sorted = tables.sqlQuery("SELECT * FROM typed ORDER BY i DESC");

        write(sorted, sink);

        assertThat(Schemas.describe(FlinkTables.source(tables, sorted).schema()))
                .isEqualTo(Schemas.describe(schema));
        assertThat(sink.rows().stream().map(row -> new dev.tidewater.testkit.Row("a", row.offset(), row.values())))
                .containsExactlyElementsOf(source.rows());
    }

    @Test
    void flinkSeesTheValuesThatTheFlowHolds() {
        MemorySource source = MemorySource.of(Schemas.parse("ts timestamp, nz timestamptz_ns, d decimal(9,2)"));
        source.append("a", MICROS, NANOS.atOffset(ZoneOffset.UTC), new BigDecimal("12.50"));

        assertThat(rows(FlinkTables.read(tables, Pipeline.named("typed").read(source))))
                .containsExactly(Row.of(MICROS, NANOS.toInstant(ZoneOffset.UTC), new BigDecimal("12.50")));
    }

    @Test
    void typesThatOnlyFlinkHasAreWidened() {
        write(
                tables.sqlQuery("SELECT CAST(-1 AS TINYINT) t, CAST(2 AS SMALLINT) s, COLLECT(x) m"
                        + " FROM (VALUES ('a'), ('a')) AS v(x)"),
                sink);

        assertThat(sink.rows().get(0).values()).containsExactly(-1, 2, Map.of("a", 2));
    }

    @Test
    void aTimeWithMicrosecondsIsRefusedRatherThanCut() {
        MemorySource source = MemorySource.of(Schemas.parse("t time"));
        source.append("a", MICROS.toLocalTime());

        assertThatThrownBy(() ->
                        write(FlinkTables.read(tables, Pipeline.named("times").read(source)), sink))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("a, offset 0: field 't' holds 23:59:59.999999, and Flink's TIME ends at");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            CAST('2300-01-01 00:00:00' AS TIMESTAMP(9)) | field 'v' is 2300-01-01T00:00, which does not fit a timestamp_ns
            MAP[CAST(NULL AS STRING), 1]                | field 'v.key' is null
            """)
    void aValueThatIcebergCannotHoldIsABadRecord(String value, String reason) {
        assertThatThrownBy(() -> write(tables.sqlQuery("SELECT " + value + " AS v"), sink))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining(reason);
        assertThat(sink.rows()).isEmpty();
    }

    @Test
    void aRegisteredCatalogServesTablesMetadataAndJoinsAndTakesTheirResult(@TempDir Path directory) {
        IcebergCatalog lake = IcebergCatalog.local(directory);
        UUID id = UUID.fromString("f79c3e09-677c-4bbd-a479-3f349cb785e7");
        MemorySource users = MemorySource.of(Schemas.parse("id uuid, name string"));
        users.append("a", id, "Ada");
        users.append("a", new UUID(0, 0), "Grace");
        MemorySource renames = MemorySource.of(Schemas.parse("id uuid, suffix string"));
        renames.append("a", id, "!");
        FlinkEngine.on(environment).run(Pipeline.named("users").read(users).write(lake.table("db.users")));

        FlinkTables.register(tables, "lake", lake);
        tables.createTemporaryView(
                "renames", FlinkTables.read(tables, Pipeline.named("renames").read(renames)));
        write(
                tables.sqlQuery(
                        "SELECT u.id, u.name || r.suffix AS name FROM lake.db.users u JOIN renames r ON u.id = r.id"),
                lake.table("db.users"));

        byte[] bytes = org.apache.iceberg.util.UUIDUtil.convert(id);
        assertThat(rows(tables.sqlQuery("SELECT * FROM lake.db.users")))
                .containsExactlyInAnyOrder(Row.of(bytes, "Ada"), Row.of(new byte[16], "Grace"), Row.of(bytes, "Ada!"));
        assertThat(rows(tables.sqlQuery("SELECT SUM(record_count) FROM lake.db.`users$files`")))
                .containsExactly(Row.of(3L));
    }

    @Test
    void aRegisteredCatalogCutsTimesToMillisecondsOnlyIfAsked(@TempDir Path directory) {
        IcebergCatalog lake = IcebergCatalog.local(directory);
        MemorySource source = MemorySource.of(Schemas.parse("n int, t time, ts list<time>"));
        source.append("a", 7, MICROS.toLocalTime(), List.of());
        FlinkEngine.on(environment).run(Pipeline.named("times").read(source).write(lake.table("db.times")));
        FlinkTables.register(tables, "lake", lake);

        assertThatThrownBy(() -> rows(tables.sqlQuery("SELECT * FROM lake.db.times")))
                .hasMessageContaining("Column 't' of lake.db.times holds times");
        assertThatThrownBy(() -> rows(tables.sqlQuery("SELECT n FROM lake.db.times WHERE CARDINALITY(ts) = 0")))
                .hasMessageContaining("Column 'ts' of lake.db.times holds times");
        assertThat(rows(tables.sqlQuery("SELECT n FROM lake.db.times WHERE n > 0")))
                .containsExactly(Row.of(7));
        assertThat(rows(tables.sqlQuery("SELECT t FROM lake.db.times /*+ OPTIONS('time-in-millis'='true') */")))
                .containsExactly(Row.of(LocalTime.parse("23:59:59.999")));
    }

    @Test
    void aCatalogThatCannotBeOpenedIsNamedWithoutItsSecrets(@TempDir Path directory) {
        IcebergCatalog lake = IcebergCatalog.of(
                "lake",
                Map.of("type", "jdbc", "uri", "jdbc:none:db?password=hunter2", "warehouse", directory.toString()));

        assertThatThrownBy(() -> FlinkTables.register(tables, "lake", lake))
                .hasMessageStartingWith("Flink cannot open Iceberg catalog lake: ")
                .hasMessageContaining("No suitable driver")
                .satisfies(error ->
                        assertThat(ExceptionUtils.stringifyException(error)).doesNotContain("hunter2"));
    }

    private void write(Table table, Sink destination) {
        FlinkEngine.on(environment)
                .run(Pipeline.named("out")
                        .read(FlinkTables.source(tables, table))
                        .write(destination));
    }

    private static List<Row> rows(Table table) {
        return CollectionUtil.iteratorToList(table.execute().collect());
    }
}
