package dev.tidewater.spark;

import static dev.tidewater.spark.TestSession.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.testkit.internal.AllTypes;
import dev.tidewater.value.Schemas;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypesTest {
    private final MemorySink sink = MemorySink.create();

    @Test
    void everyTypeComesBackFromAShuffleAsItWas() {
        MemorySource source = MemorySource.of(AllTypes.SCHEMA);
        source.append("a", AllTypes.values());
        source.append("a", AllTypes.nulls());

        Source back = SparkTables.source(read(source).repartition(2));
        write(back);

        assertThat(Schemas.describe(back.schema()))
                .isEqualTo(Schemas.describe(AllTypes.SCHEMA).replace(" not null", ""));
        assertThat(written()).containsExactlyInAnyOrderElementsOf(valuesOf(source.rows()));
    }

    @Test
    void sparkSeesTheSameValues() {
        MemorySource source = MemorySource.of(AllTypes.SCHEMA);
        source.append("a", AllTypes.values());

        Row row = read(source)
                .selectExpr("string(c5)", "string(c6)", "string(c7)", "c8", "string(c9)", "string(c10)", "c11", "c12")
                .first();

        assertThat(row.mkString("|").split("\\|"))
                .containsExactly(
                        "-9999999.99",
                        "-1234567890123456789012345678.0123456789",
                        "1582-10-10",
                        "23:59:59.999999",
                        "1969-12-31 23:59:59.999999",
                        "1969-12-31 15:59:59.999999",
                        "2024-02-29T12:00:00.000000001",
                        "2024-02-29T12:00:00.000000001Z");
    }

    @Test
    void typesThatSparkLacksComeBackFromInsideOthers() {
        String schema = "ids list<uuid>, seen map<time,timestamptz_ns>";
        MemorySource source = MemorySource.of(Schemas.parse(schema));
        source.append(
                "a",
                Arrays.asList(new UUID(-1, 1), null),
                Map.of(
                        LocalTime.MIDNIGHT, OffsetDateTime.parse("1677-09-21T00:12:44.000000001Z"),
                        LocalTime.NOON, OffsetDateTime.parse("2262-04-11T23:47:16.854775807Z")));

        Source back = SparkTables.source(read(source));
        write(back);

        assertThat(Schemas.describe(back.schema())).isEqualTo(schema);
        assertThat(written()).isEqualTo(valuesOf(source.rows()));
    }

    @Test
    void narrowIntegersWidenAndBoundedTextIsAString() {
        Source source = SparkTables.source(
                SPARK.sql("SELECT -128Y AS b, array(-32768S, 7S) AS s, CAST('x' AS varchar(3)) AS v"));
        write(source);

        assertThat(Schemas.describe(source.schema())).isEqualTo("b int, s list<int>, v string");
        assertThat(sink.rows().get(0).values()).containsExactly(-128, List.of(-32768, 7), "x");
    }

    @Test
    void aStringThatIsNotUtf8IsABadRecord() {
        Source source = SparkTables.source(SPARK.sql("SELECT named_struct('s', CAST(x'ff' AS string)) AS outer"));

        assertThatThrownBy(() -> write(source))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("at partition 0, offset 0: field 'outer.s' is ")
                .hasMessageContaining("not valid UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            array(INTERVAL 1 DAY) AS a | column 'a.element' is of type interval day
            NULL AS a                  | column 'a' is of type void
            1 AS a, 2 AS a             | two columns named 'a'
            """)
    void columnsThatIcebergCannotHoldAreRefused(String columns, String reason) {
        assertThatThrownBy(() -> SparkTables.source(SPARK.sql("SELECT " + columns)))
                .isInstanceOf(PipelineException.class)
                .hasMessageContaining(reason);
    }

    private static Dataset<Row> read(Source source) {
        return SparkTables.read(SPARK, Pipeline.named("in").read(source));
    }

    private void write(Source source) {
        SparkEngine.on(SPARK).run(Pipeline.named("out").read(source).write(sink));
    }

    private List<dev.tidewater.testkit.Row> written() {
        return valuesOf(sink.rows());
    }

    /** The rows without their places, which a trip through Spark does not keep. */
    private static List<dev.tidewater.testkit.Row> valuesOf(List<dev.tidewater.testkit.Row> rows) {
        return rows.stream()
                .map(row -> new dev.tidewater.testkit.Row("", 0, row.values()))
                .toList();
    }
}
