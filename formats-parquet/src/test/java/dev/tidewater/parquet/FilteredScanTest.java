package dev.tidewater.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.NaNUtil;
import org.junit.jupiter.api.Test;

class FilteredScanTest {
    @Property(tries = 50, seed = "4", shrinking = ShrinkingMode.OFF)
    void icebergsFiltersLoseNoRow(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        try (Sample sample = Sample.random(seed, 0)) {
            Schema schema = sample.schema();
            InternalRecordWrapper internal = new InternalRecordWrapper(schema.asStruct());
            DataFile file = DataFiles.builder(PartitionSpec.unpartitioned())
                    .withPath(sample.path().toString())
                    .withFileSizeInBytes(sample.file().length())
                    .withMetrics(sample.file().metrics())
                    .build();
            for (int i = 0; i < schema.columns().size(); i++) {
                NestedField field = schema.columns().get(i);
                Record chosen = sample.rows().get(random.nextInt(sample.rows().size()));
                for (Expression filter : filters(field, internal.wrap(chosen).get(i, Object.class))) {
                    Evaluator evaluator = new Evaluator(schema.asStruct(), filter);
                    int position = i;
                    // Iceberg's evaluator sorts null below and NaN above all values, where its bounds leave both out.
                    boolean isComparison =
                            filter.op() == Expression.Operation.LT_EQ || filter.op() == Expression.Operation.GT_EQ;
                    List<Object> matching = sample.rows().stream()
                            .filter(row ->
                                    !isComparison || (row.get(position) != null && !NaNUtil.isNaN(row.get(position))))
                            .filter(row -> evaluator.eval(internal.wrap(row)))
                            .map(row -> row.get(0))
                            .toList();
                    assertThat(matching).as("%s", filter).isNotEmpty();
                    assertThat(new InclusiveMetricsEvaluator(schema, filter).eval(file))
                            .as("%s", filter)
                            .isTrue();
                    assertThat(sample.readWithIceberg(filter).stream().map(row -> row.get(0)))
                            .as("%s on %s", filter, field)
                            .containsAll(matching);
                }
            }
        }
    }

    private static List<Expression> filters(NestedField field, Object value) {
        String name = field.name();
        if (value == null || NaNUtil.isNaN(value)) {
            return List.of(value == null ? Expressions.isNull(name) : Expressions.isNaN(name));
        }
        Object literal = field.type().typeId() == Type.TypeID.TIMESTAMP_NANO ? Expressions.nanos((Long) value) : value;
        List<Expression> filters = new ArrayList<>();
        for (Expression.Operation operation :
                List.of(Expression.Operation.EQ, Expression.Operation.LT_EQ, Expression.Operation.GT_EQ)) {
            filters.add(Expressions.predicate(operation, name, List.of(literal)));
        }
        return filters;
    }

    @Property(tries = 60, seed = "5", shrinking = ShrinkingMode.OFF)
    void duckDbsFiltersLoseNoRow(@ForAll long seed) throws IOException, SQLException {
        Random random = new Random(seed);
        try (Sample sample = Sample.random(seed, 0)) {
            for (NestedField field : sample.schema().columns()) {
                String column = '"' + sample.nameInFile(field) + '"';
                List<Object> values = sample.valuesOf(field.fieldId());
                Object value = values.get(random.nextInt(values.size()));
                String literal = value == null ? null : DuckDb.literal(value, field.type());
                List<String> tests = literal == null
                        ? List.of(" IS NULL", " IS NOT NULL")
                        : List.of(" = " + literal, " <= " + literal, " > " + literal);
                for (String test : tests) {
                    if (test.startsWith(" = unhex") && hasBloomFilter(sample, field)) {
                        // DuckDB misses binaries in bloom filters, in files from Iceberg's own writer too.
                        continue;
                    }
                    // A condition in the select list is not pushed into the scan.
                    List<Object> unpruned =
                            DuckDb.select("CASE WHEN " + column + test + " THEN id END", sample.path(), "true");
                    assertThat(DuckDb.select("id", sample.path(), column + test))
                            .as("%s%s", field, test)
                            .isEqualTo(
                                    unpruned.stream().filter(Objects::nonNull).toList());
                }
            }
        }
    }

    private static boolean hasBloomFilter(Sample sample, NestedField field) {
        return Boolean.parseBoolean(
                sample.properties().get("write.parquet.bloom-filter-enabled.column." + field.name()));
    }

    @Test
    void statisticsDictionariesAndBloomFiltersEachRuleOutRowGroups() throws IOException {
        Schema schema = new Schema(
                NestedField.required(1, "id", Types.LongType.get()),
                NestedField.required(2, "few", Types.StringType.get()),
                NestedField.required(3, "many", Types.StringType.get()));
        List<Record> rows = LongStream.range(0, 300)
                .mapToObj(i ->
                        GenericRecord.create(schema).copy("id", i, "few", i % 2 == 0 ? "a" : "z", "many", "v" + i * 2))
                .toList();
        Map<String, String> properties = Map.of(
                "write.parquet.bloom-filter-enabled.column.many", "true",
                "write.parquet.bloom-filter-ndv.column.many", "1000");
        try (Sample sample = Sample.of(schema, rows, properties, new Random(1))) {
            assertThat(sample.readWithIceberg(Expressions.greaterThan("id", 299L)))
                    .isEmpty();
            assertThat(sample.readWithIceberg(Expressions.equal("many", "v150")))
                    .hasSize(300);
            assertThat(sample.readWithIceberg(Expressions.equal("few", "m"))).isEmpty();
            assertThat(sample.readWithIceberg(Expressions.equal("many", "v151")))
                    .isEmpty();
        }
    }
}
