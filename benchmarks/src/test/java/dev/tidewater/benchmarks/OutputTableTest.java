package dev.tidewater.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.benchmarks.contender.Catalogs;
import dev.tidewater.benchmarks.contender.Steps;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.Messages;
import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.benchmarks.data.Shapes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB's JSON reader plays the contender. */
class OutputTableTest {
    private static final int ROWS = 200;

    @TempDir
    Path directory;

    private OutputTable destination;
    private Checksum expected;

    static List<Shape> shapes() {
        return Shapes.all();
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void acceptsTheGeneratedRowsInAnyOrderAndAnyFiles(Shape shape) throws Exception {
        generate(shape);
        DataFile odd = append("odd", "FROM messages WHERE rowid % 2 = 1 ORDER BY user_id");
        DataFile even = append("even", "FROM messages WHERE rowid % 2 = 0");

        assertThat(destination.check(expected)).isEqualTo(odd.fileSizeInBytes() + even.fileSizeInBytes());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FROM messages WHERE rowid <> 7",
                "FROM messages WHERE false",
                "FROM messages UNION ALL FROM messages WHERE rowid = 7",
                "FROM messages WHERE rowid <> 7 UNION ALL FROM messages WHERE rowid = 8",
                "SELECT * REPLACE (if(rowid = 7, upper(event_id), event_id) AS event_id) FROM messages",
                "SELECT * REPLACE (make_timestamptz(epoch_us(ts) + (rowid = 7)::INT) AS ts) FROM messages",
                "SELECT * REPLACE (lead(user_id, 1, (SELECT user_id FROM messages WHERE rowid = 0))"
                        + " OVER (ORDER BY rowid) AS user_id) FROM messages",
                "SELECT * REPLACE (if(geo IS NULL, NULL, struct_update(geo, lat := geo.lat::FLOAT::DOUBLE)) AS geo)"
                        + " FROM messages",
                "SELECT * REPLACE (coalesce(geo, {lat: NULL, lon: NULL, country: NULL}) AS geo) FROM messages",
                "SELECT * REPLACE (nullif(tags, []) AS tags) FROM messages",
                "SELECT * REPLACE (list_reverse(items) AS items) FROM messages",
                "SELECT * REPLACE (map_from_entries(map_entries(experiments)[:3]) AS experiments) FROM messages"
            })
    void refusesRowsThatWereLostRepeatedOrChanged(String query) throws Exception {
        generate(Shapes.named("nested"));
        append("wrong", query);

        assertThatThrownBy(() -> destination.check(expected)).hasMessageContaining("wrong contents");
    }

    @Test
    void readsOnlyTheFilesOfTheCurrentSnapshot() throws Exception {
        generate(Shapes.named("events"));
        DataFile file = append("all", "FROM messages");
        change(table -> table.newDelete().deleteFile(file).commit());

        assertThatThrownBy(() -> destination.check(expected)).hasMessageContainingAll("wrong contents", "rows=0");
    }

    @Test
    void refusesAnotherPartitioningOrColumnType() throws Exception {
        generate(Shapes.named("events"));
        append("all", "FROM messages");

        assertThatThrownBy(() -> new OutputTable(directory, destination.schema(), Steps.NONE, Partitioning.BUCKETS_30)
                        .check(expected))
                .hasMessageContaining("wrong partitioning");
        change(table -> table.updateSchema()
                .updateColumn("quantity", Types.LongType.get())
                .commit());
        assertThatThrownBy(() -> destination.check(expected)).hasMessageContaining("wrong columns");
    }

    @Test
    void acceptsTransformedRowsInTheirDays() throws Exception {
        appendByDay(Steps.FILTER_COMPUTE.query("messages"), 0);

        assertThat(destination.check(expected)).isPositive();
        assertThat(expected.rows()).isBetween(ROWS / 2L, ROWS - 1L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            user_id * 100 + user_id % 97 | true             | 0
            user_id * 100 + user_id % 97 | user_id % 5 > 1  | 0
            user_id * 100                | user_id % 5 <> 0 | 0
            user_id * 100 + user_id % 97 | user_id % 5 <> 0 | 1
            """)
    void refusesAnotherFilterColumnOrDay(String column, String condition, int daysOff) throws Exception {
        appendByDay("SELECT *, %s AS account FROM messages WHERE %s".formatted(column, condition), daysOff);

        assertThatThrownBy(() -> destination.check(expected)).hasMessageContaining("wrong contents");
    }

    private void appendByDay(String query, int daysOff) throws Exception {
        generate(Shapes.named("narrow").overAWeek(ROWS), Steps.FILTER_COMPUTE, Partitioning.DAYS);
        for (int day = 0; day < Shape.DAYS; day++) {
            LocalDate date = LocalDate.of(2026, 1, 1 + day);
            append(
                    "day-" + day,
                    "FROM (%s) WHERE epoch_us(ts) // 86400000000 = %d".formatted(query, date.toEpochDay()),
                    DataFiles.builder(Partitioning.DAYS.spec(destination.schema()))
                            .withPartition(dayOf(date.plusDays(daysOff))));
        }
    }

    private StructLike dayOf(LocalDate date) {
        PartitionData day =
                new PartitionData(Partitioning.DAYS.spec(destination.schema()).partitionType());
        day.set(0, (int) date.toEpochDay());
        return day;
    }

    private void generate(Shape shape) throws Exception {
        generate(shape, Steps.NONE, Partitioning.NONE);
    }

    private void generate(Shape shape, Steps steps, Partitioning partitioning) throws Exception {
        Messages messages = new Messages(shape, 1);
        Files.write(
                directory.resolve("messages.json"),
                Stream.generate(() -> new String(messages.next(), UTF_8))
                        .limit(ROWS)
                        .toList());
        expected = steps.filters() ? messages.checksumOfKept() : messages.checksum();
        destination = new OutputTable(directory, shape.schema(), steps, partitioning);
        destination.create();
    }

    private DataFile append(String name, String query) throws Exception {
        return append(name, query, DataFiles.builder(PartitionSpec.unpartitioned()));
    }

    private DataFile append(String name, String query, DataFiles.Builder described) throws Exception {
        Path file = directory.resolve(name + ".parquet");
        String columns = destination.schema().columns().stream()
                .map(column -> column.name() + ": '" + inDuckDb(column.type()) + "'")
                .collect(joining(", "));
        try (Connection duckDb = Checksum.openDuckDb();
                Statement sql = duckDb.createStatement()) {
            sql.execute("CREATE TABLE messages AS FROM read_json('%s', columns = {%s})"
                    .formatted(directory.resolve("messages.json"), columns));
            long rows = sql.executeUpdate("COPY (%s) TO '%s'".formatted(query, file));
            DataFile written = described
                    .withPath(file.toString())
                    .withFileSizeInBytes(Files.size(file))
                    .withRecordCount(rows)
                    .build();
            change(table -> table.newAppend().appendFile(written).commit());
            return written;
        }
    }

    private void change(Consumer<Table> change) {
        try (Catalogs catalog = Catalogs.open(directory)) {
            change.accept(catalog.loadTable(Catalogs.TABLE));
        }
    }

    private static String inDuckDb(Type type) {
        return switch (type.typeId()) {
            case STRUCT ->
                type.asStructType().fields().stream()
                        .map(field -> field.name() + " " + inDuckDb(field.type()))
                        .collect(joining(", ", "struct(", ")"));
            case LIST -> inDuckDb(type.asListType().elementType()) + "[]";
            case MAP -> "map(string, " + inDuckDb(type.asMapType().valueType()) + ")";
            default -> type.toString();
        };
    }
}
