package dev.tidewater.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Sink;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.Stage;
import dev.tidewater.spi.Upsert;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;

class ChangeStepsTest {
    private static final Schema CHANGES =
            keyed("id long not null, name string, n int, _change string, _unchanged list<string>", 1);
    private static final List<Object> ANN = row(1L, "ann", 5, "insert", null);
    private static final List<Object> DELETE = row(2L, null, null, "delete", null);
    private static final List<Object> TRUNCATE = row(null, null, null, "truncate", null);
    private static final List<Object> SAME_NAME = row(3L, null, 7, "update", List.of("name"));

    private final Flow flow = Pipeline.named("p").read(MemorySource.of(CHANGES));

    record Count(int n) {}

    record Twice(int twice) {}

    @Test
    void theKeyAndTheChangeColumnsSurviveStepsThatDoNotNameThem() {
        Stage stage = bind(flow.select("upper(name) AS loud")
                .rename("id", "key")
                .cast("key", "string")
                .drop("key"));

        assertThat(Schemas.describe(stage.schema()))
                .isEqualTo("key string not null, loud string, _change string, _unchanged list<string>");
        assertThat(stage.schema().identifierFieldNames()).containsExactly("key");
        assertThat(apply(stage, ANN, DELETE, TRUNCATE))
                .containsExactly(
                        row("1", "ANN", "insert", null),
                        row("2", null, "delete", null),
                        row(null, null, "truncate", null));
    }

    @Test
    void aRowThatStopsMatchingDeletesItsKeyAndDeletesPassEveryFilter() {
        for (Flow filtered : List.of(flow.filter("n > 5"), flow.filter(Count.class, count -> count.n() > 5))) {
            assertThat(apply(bind(filtered.select("id")), ANN, DELETE, TRUNCATE, SAME_NAME))
                    .containsExactly(
                            row(1L, "delete", null),
                            row(2L, "delete", null),
                            row(null, "truncate", null),
                            row(3L, "update", null));
        }
    }

    @Test
    void aRefusedRowWithoutAKeyIsDropped() {
        assertThat(apply(bind(flow.filter("n > 5")), row(null, "x", 1, "insert", null)))
                .isEmpty();
    }

    @Test
    void aFunctionSeesNoDeleteAndTheKeyGoesAroundIt() {
        Stage stage =
                bind(flow.map(Count.class, Twice.class, count -> count.n() == 5 ? null : new Twice(2 * count.n())));

        assertThat(apply(stage, DELETE, SAME_NAME, ANN))
                .containsExactly(
                        row(2L, null, "delete", null), row(3L, 14, "update", null), row(1L, null, "delete", null));
    }

    @Test
    void aFunctionThatChangesTheKeyMakesABadRecord() {
        Stage stage = bind(flow.map("id long", row -> row.with("id", row.asLong("id") + 1)));

        assertThatThrownBy(() -> apply(stage, DELETE, ANN))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("offset 1", "changed the key 'id'", "withColumn");
    }

    @Test
    void anUnchangedColumnFollowsRenamesAndConversions() {
        Stage stage = bind(flow.mapText(String::strip)
                .mask("name", "k")
                .rename("name", "who")
                .select("who, who AS again"));

        assertThat(apply(stage, SAME_NAME)).containsExactly(row(3L, null, null, "update", List.of("who", "again")));
    }

    @Test
    void aStepThatWouldReadAnUnchangedColumnMakesABadRecord() {
        for (Flow reading :
                List.of(flow.withColumn("size", "length(name)"), flow.filter("name <> ''"), flow.filter(row -> true))) {
            assertThatThrownBy(() -> apply(bind(reading), ANN, SAME_NAME))
                    .isInstanceOf(BadRecordException.class)
                    .hasMessageContainingAll("offset 1", "leaves 'name' as it was", "REPLICA IDENTITY FULL");
        }
    }

    @Test
    void withDeadLettersEachBadRecordIsReportedOnce() {
        Stage stage = bind(flow.filter(row -> 1 / (row.asInt("n") - 5) > 0).withColumn("size", "length(name)"));
        List<BadRecordException> errors = new ArrayList<>();

        stage.apply(batch(List.of(DELETE, ANN, SAME_NAME), row -> row), piece -> {}, errors::add);

        assertThat(errors).extracting(error -> error.offset().getAsLong()).containsExactlyInAnyOrder(1L, 2L);
    }

    @Test
    void aDeleteGetsItsOrderingColumnOnlyFromValuesThatItHas() {
        Stage stage = bind(flow.select("coalesce(n, 0) AS version"), Upsert.by().orderedBy("version"));

        assertThat(apply(stage, DELETE, row(4L, null, 9, "delete", null)))
                .containsExactly(row(2L, null, "delete", null), row(4L, 9, "delete", null));
    }

    @Test
    void aStepMayReadOrComputeTheKindOfChange() {
        Flow marked = flow.withColumn("op", "_change")
                .withColumn("_change", "CASE WHEN n = 5 THEN 'delete' END")
                .select("op");

        assertThat(apply(bind(marked), ANN, TRUNCATE))
                .containsExactly(row(1L, "insert", "delete", null), row(null, "truncate", "truncate", null));
    }

    @Test
    void whatCannotBeRightIsRefusedAtStart() {
        Flow listed = flow.withColumn("parts", "split(name, ',')");
        assertRefused(listed.explode("parts"), Upsert.by(), "explode parts", "several rows");
        assertRefused(flow.flatMap("id long", List::of), Upsert.by(), "flatMap", "several rows");
        assertRefused(flow, Upsert.by("name"), "'name', which is not in the source's key [id]");
        assertRefused(flow.withColumn("id", "id + n"), Upsert.by(), "'n', which is not in the source's key");
        assertRefused(flow.map(Count.class, Twice.class, count -> null), Upsert.by("twice"), "its column 'twice'");
        assertRefused(flow.filter("_change <> 'delete'"), Upsert.by(), "soft deletes");
        assertRefused(flow.cast("id", "double"), Upsert.by(), "a key cannot be a float");
        assertRefused(flow.limit(1).select("name"), Upsert.by(), "limit must be the last step");
    }

    @Test
    void aFilterByAPartOfTheKeyKeepsOtherRowsDeletesAway() {
        Schema tenants = keyed("tenant string not null, id long not null, n int, _change string", 1, 2);
        Flow all = Pipeline.named("p").read(MemorySource.of(tenants));
        Stage stage = bind(all.filter("tenant = 'a'").select("id"), Upsert.by("id"));

        Batch changes = batch(
                tenants,
                List.of(row("b", 1L, 1, "insert"), row("b", 1L, null, "delete"), row("a", 2L, null, "delete")),
                row -> row);

        assertThat(rowsOf(stage.apply(changes))).containsExactly(row(2L, "delete"));
        assertRefused(all.filter("tenant = 'a' AND n > 0"), Upsert.by("id"), "could delete another");
    }

    @Test
    void plainRowsKeepTheirOwnSteps() {
        Flow plain = Pipeline.named("p")
                .read(MemorySource.of(Schemas.parse("ids list<long>")))
                .explode("ids");

        assertThat(plain.write(new Upserting(Upsert.by("ids")))
                        .forNewRun()
                        .flow()
                        .transforms())
                .isEqualTo(plain.transforms());
        assertThat(flow.drop("id")
                        .write(MemorySink.create())
                        .forNewRun()
                        .flow()
                        .schema()
                        .findField("id"))
                .isNull();
    }

    @Test
    void theSinkEndsWithWhatTheStepsMakeOfTheSourcesTable() {
        List<UnaryOperator<Flow>> steps = List.of(
                f -> f.filter("n % 3 <> 0"),
                f -> f.filter("id % 4 <> 1"),
                f -> f.filter(row -> row.asInt("n") != 4),
                f -> f.withColumn("id", "id + 100"),
                f -> f.withColumn("n", "n + 1"),
                f -> f.select("id, concat(name, '!') AS name, n"),
                f -> f.mapText(name -> name.startsWith("7") ? null : name + "?"),
                f -> f.map("id long, name string, n int", row -> row.asInt("n") == 8 ? null : row));
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            Flow changing = flow;
            Flow plain = Pipeline.named("p").read(MemorySource.of(Schemas.parse("id long, name string, n int")));
            for (int step : random.ints(4, 0, steps.size()).toArray()) {
                changing = steps.get(step).apply(changing);
                plain = steps.get(step).apply(plain);
            }
            Stage stage = bind(changing);
            Map<Object, List<Object>> source = new HashMap<>();
            Map<Object, List<Object>> sink = new HashMap<>();
            int rowsPerRecord = 1 + seed % 2;
            for (int batch = 0; batch < 4; batch++) {
                List<List<Object>> changes = new ArrayList<>();
                random.ints(20, 0, 40).forEach(dice -> changes.add(change(dice, random)));
                replay(changes, source);
                replay(rowsOf(stage.apply(batch(changes, row -> row / rowsPerRecord))), sink);
            }

            assertThat(sink.values())
                    .as("seed %d: %s", seed, changing)
                    .containsExactlyInAnyOrderElementsOf(
                            TransformDriver.of(plain).rows(source.values().toArray(List<?>[]::new)).stream()
                                    .map(row -> List.copyOf(row.values()))
                                    .toList());
        }
    }

    private static List<Object> change(int dice, Random random) {
        long id = random.nextInt(12);
        if (dice < 8) {
            return dice == 0 ? TRUNCATE : row(id, null, null, "delete", null);
        }
        return row(id, String.valueOf(random.nextInt(10)), random.nextInt(10), "update", null);
    }

    private static void replay(List<List<Object>> changes, Map<Object, List<Object>> table) {
        for (List<Object> change : changes) {
            switch ((String) change.get(3)) {
                case "truncate" -> table.clear();
                case "delete" -> table.remove(change.get(0));
                default -> table.put(change.get(0), change.subList(0, 3));
            }
        }
    }

    private static void assertRefused(Flow flow, Upsert upsert, String... words) {
        assertThatThrownBy(() -> bind(flow, upsert))
                .isInstanceOf(PipelineException.class)
                .hasMessageContainingAll(words);
    }

    private static Stage bind(Flow flow) {
        return bind(flow, Upsert.by());
    }

    private static Stage bind(Flow flow, Upsert upsert) {
        Flow run = flow.write(new Upserting(upsert)).forNewRun().flow();
        return run.transforms().get(0).bind(run.source().schema());
    }

    @SafeVarargs
    @SuppressWarnings("varargs")
    private static List<List<Object>> apply(Stage stage, List<Object>... rows) {
        return rowsOf(stage.apply(batch(List.of(rows), row -> row)));
    }

    private static Batch batch(List<List<Object>> rows, IntToLongFunction offsetOf) {
        return batch(CHANGES, rows, offsetOf);
    }

    private static Batch batch(Schema schema, List<List<Object>> rows, IntToLongFunction offsetOf) {
        List<Column> columns = Columns.of(schema.asStruct());
        LongColumn offsets = new LongColumn();
        for (List<Object> row : rows) {
            IntStream.range(0, row.size()).forEach(i -> JavaValues.append(columns.get(i), row.get(i)));
            offsets.append(offsetOf.applyAsLong(offsets.size()));
        }
        return new Batch(schema, columns, "a", offsets);
    }

    private static List<List<Object>> rowsOf(Batch batch) {
        return IntStream.range(0, batch.size())
                .mapToObj(row -> batch.columns().stream()
                        .map(column -> JavaValues.get(column, row))
                        .toList())
                .toList();
    }

    private static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    private static Schema keyed(String columns, Integer... ids) {
        return new Schema(Schemas.parse(columns).columns(), Set.of(ids));
    }

    private record Upserting(Upsert upsert) implements Sink {
        @Override
        public SinkCommitter openCommitter(String pipeline, Schema input) {
            throw new UnsupportedOperationException("The steps are run without an engine");
        }

        @Override
        public Optional<Upsert> upserting() {
            return Optional.of(upsert);
        }
    }
}
