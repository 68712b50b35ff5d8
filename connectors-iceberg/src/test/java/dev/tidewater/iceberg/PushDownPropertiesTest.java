package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Flow;
import dev.tidewater.Source;
import dev.tidewater.spi.IcebergFilter;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.testkit.TransformDriver;
import dev.tidewater.value.Schemas;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random conditions over awkward values, against the same flow with nothing pushed down. */
class PushDownPropertiesTest {
    private static final int FILES = 14;
    private static final int CONDITIONS = 100;
    // For each column: its type, its values, and further literals to compare it with.
    private static final List<List<String>> COLUMNS = List.of(
            List.of("i int", "-11|-1|0|9|10|2147483647", "0.5|-1e30|1e30|-2147483648"),
            List.of("m decimal(5,2)", "-1.50|0.00|0.01|999.99", "0.005|1|1000"),
            List.of("f float", "NaN|-0.0|0.0|0.1|-Infinity|3", "1e-60|1e60|0.10000000001"),
            List.of("d double", "NaN|-0.0|0.0|-2.5|Infinity", "0.1|1"),
            List.of("s string", "|a|ab|abc|b|é|\uFFFD|😀|😀a|abcdefghijklmnopqrs", "aa|abcdefghijklmnopq"),
            List.of("b boolean", "true|false", "true"),
            List.of("day date", "1969-12-31|1970-01-01|2024-02-29", "2000-01-01"),
            List.of(
                    "ts timestamptz",
                    "1969-12-31T23:59:58.999999Z|1970-01-01T00:00:00Z|2024-02-29T00:00:00.000001Z",
                    "2024-02-29|1970-01-01"),
            List.of("ns timestamp_ns", "1970-01-01T00:00:00.000000001|2024-02-29T00:00:00.000001001", "2024-02-29"),
            List.of(
                    "u uuid",
                    "00000000-0000-0000-0000-000000000001|ffffffff-0000-0000-0000-000000000001",
                    "80000000-0000-0000-0000-000000000000"));
    private static final Schema SCHEMA = Schemas.parse(
            COLUMNS.stream().map(column -> column.get(0)).collect(Collectors.joining(", ", "id long, ", "")));

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"1, PARQUET, false", "2, PARQUET, true", "3, ORC, false"})
    void pushingDownNeverChangesTheResultAndAnExactFilterKeepsTheSameRows(
            long seed, FileFormat format, boolean partitioned) {
        Random random = new Random(seed);
        PartitionSpec spec = partitioned
                ? PartitionSpec.builderFor(SCHEMA)
                        .truncate("i", 10)
                        .truncate("s", 2)
                        .day("ts")
                        .identity("d")
                        .bucket("m", 2)
                        .build()
                : PartitionSpec.unpartitioned();
        try (SourceTable table =
                new SourceTable(directory, "t", SCHEMA, spec, Map.of("format-version", "3")).in(format)) {
            List<Record> rows = fill(table, random, partitioned);
            Source source = table.source();
            List<Object>[] values = valuesOf(rows);
            Map<String, List<Long>> idsBySplit = new HashMap<>();
            int pruned = 0;
            int exact = 0;
            for (int n = 0; n < CONDITIONS; n++) {
                String condition = condition(random, 2);
                Flow flow = SourceTable.flow(source).filter(condition).select("id");
                List<Long> expected = TransformDriver.of(flow).rows(values).stream()
                        .map(row -> (Long) row.get("id"))
                        .toList();

                Source narrowed = flow.pushedDown().source();
                List<Long> read = new ArrayList<>();
                List<SplitRange> ranges = SourceTable.discover(narrowed, null).backlog();
                for (SplitRange range : ranges) {
                    read.addAll(idsBySplit.computeIfAbsent(range.split().id(), id -> idsIn(narrowed, range)));
                }
                assertThat(read).as(condition).containsAll(expected);
                pruned += read.size() < rows.size() ? 1 : 0;

                IcebergFilter filter = IcebergFilter.of(condition, source.schema());
                List<Long> matched = matching(rows, filter.expression(), source.schema());
                assertThat(matched).as(condition).containsAll(expected);
                if (filter.isExact()) {
                    assertThat(matched).as(condition).isEqualTo(expected);
                    exact++;
                }
            }
            assertThat(pruned).isGreaterThan(CONDITIONS / 4);
            assertThat(exact).isBetween(CONDITIONS / 2, CONDITIONS - 1);
        }
    }

    private static List<Long> idsIn(Source source, SplitRange range) {
        return SourceTable.rowsOf(source, List.of(range)).stream()
                .map(row -> (Long) row.values().get(0))
                .toList();
    }

    private static List<Long> matching(List<Record> rows, Expression expression, Schema schema) {
        Evaluator evaluator = new Evaluator(schema.asStruct(), expression);
        InternalRecordWrapper wrapper = new InternalRecordWrapper(schema.asStruct());
        return rows.stream()
                .filter(row -> evaluator.eval(wrapper.wrap(row)))
                .map(row -> row.get(0, Long.class))
                .toList();
    }

    /** Files of two rows, so that their bounds are tight; of one, where both would have to be of one partition. */
    private static List<Record> fill(SourceTable table, Random random, boolean partitioned) {
        Flow parsing = SourceTable.flow(MemorySource.of(Schemas.parse(
                COLUMNS.stream().map(column -> nameOf(column) + " string").collect(Collectors.joining(", ")))));
        for (List<String> column : COLUMNS) {
            parsing = parsing.cast(nameOf(column), column.get(0).split(" ")[1]);
        }
        List<Record> rows = new ArrayList<>();
        DataFile[] files = new DataFile[FILES];
        for (int file = 0; file < FILES; file++) {
            int first = rows.size();
            for (int i = 0; i < (partitioned ? 1 : 2); i++) {
                List<String> texts = COLUMNS.stream()
                        .map(column -> random.nextInt(4) == 0 ? null : pick(random, column.get(1)))
                        .toList();
                Record row = table.record((long) rows.size());
                TransformDriver.of(parsing).rows(texts).get(0).forEach(row::setField);
                rows.add(row);
            }
            files[file] = table.file(rows.subList(first, rows.size()));
        }
        table.append(files);
        return rows;
    }

    @SuppressWarnings("unchecked")
    private static List<Object>[] valuesOf(List<Record> rows) {
        return rows.stream()
                .map(row -> IntStream.range(0, row.size()).mapToObj(row::get).toList())
                .toArray(List[]::new);
    }

    private static String condition(Random random, int depth) {
        int kind = random.nextInt(depth == 0 ? 1 : 5);
        return switch (kind) {
            case 0, 1 -> predicate(random);
            case 2 -> "NOT (" + condition(random, depth - 1) + ")";
            case 3 ->
                "(" + condition(random, depth - 1) + ")" + pick(random, " AND | OR ") + "("
                        + condition(random, depth - 1) + ")";
            default -> "(" + condition(random, depth - 1) + ") " + pick(random, "IS TRUE|IS FALSE|IS NOT TRUE");
        };
    }

    private static String predicate(Random random) {
        List<String> column = COLUMNS.get(random.nextInt(COLUMNS.size()));
        String name = '"' + nameOf(column) + '"';
        String not = pick(random, " | NOT ");
        String comparison = pick(random, " = | <> | != | < | <= | > | >= ");
        return switch (random.nextInt(10)) {
            case 0 -> name + " IS" + not + "NULL";
            case 1 -> name + not + "IN (" + literal(random, column) + ", " + literal(random, column) + ")";
            case 2 -> name + not + "BETWEEN " + literal(random, column) + " AND " + literal(random, column);
            case 3 -> name + " IS" + not + "DISTINCT FROM " + literal(random, column);
            case 4 -> "s" + not + "LIKE '" + pick(random, "a%|ab%|abc%|a_|%b|ab|😀%|é%|%|abcdefghijklmnopq%") + "'";
            case 5 -> literal(random, column) + comparison + name;
            case 6 ->
                pick(
                        random,
                        "b|NULL|i + 0.5 > 1|ts > DATE '1970-01-01'|f < d|\"day\" > TIMESTAMP '1970-01-01 01:00:00'");
            default -> name + comparison + literal(random, column);
        };
    }

    private static String literal(Random random, List<String> column) {
        String text = pick(random, column.get(1) + "|" + column.get(2));
        String type = column.get(0).split(" ")[1];
        if (random.nextInt(15) == 0) {
            return "NULL";
        }
        if (text.equals("NaN") || text.endsWith("Infinity")) {
            return "CAST('" + text + "' AS " + type + ")";
        }
        return type.matches("int|decimal.*|float|double|boolean") ? text : "'" + text + "'";
    }

    private static String nameOf(List<String> column) {
        return column.get(0).split(" ")[0];
    }

    private static String pick(Random random, String choices) {
        String[] all = choices.split("\\|");
        return all[random.nextInt(all.length)];
    }
}
