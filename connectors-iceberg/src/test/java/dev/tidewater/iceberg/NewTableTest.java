package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.value.Schemas;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NewTableTest extends CatalogTest {
    private static final Schema EVENTS =
            Schemas.parse("id long, ts timestamptz, s string, user struct<id:int>, `a.b, (c)` int, tags list<int>");

    @Test
    void openingCreatesNothing() {
        try (SinkCommitter committer = sink().openCommitter("events", EVENTS)) {
            assertThat(committer.position()).isEmpty();
        }

        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"v timestamp, , 2", "v timestamp, 3, 3", "v list<timestamp_ns>, , 3"})
    void aNewTableIsVersion2UnlessAPropertyOrATypeSaysOtherwise(String schema, String asked, int version) {
        start(asked == null ? sink() : sink().property("format-version", asked), "events", Schemas.parse(schema));

        assertThat(TableUtil.formatVersion(table())).isEqualTo(version);
    }

    @ParameterizedTest
    @CsvSource({
        "format-version, two, format-version is 'two'",
        "commit.manifest.target-size-bytes, 8MB, commit.manifest.target-size-bytes is '8MB'",
        "write.metadata.previous-versions-max, all, write.metadata.previous-versions-max is 'all'",
        "write.location-provider.impl, no.Such, no.Such"
    })
    void aMistakenPropertyFailsBeforeATableCanKeepIt(String key, String value, String reason) {
        assertThatThrownBy(() -> start(sink().property(key, value), "events", Run.IDS))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContaining(reason);

        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void namespacesNestAndQuotesKeepDots() {
        start(catalog().table("a.b.`c.d`"), "events", Run.IDS);

        assertThat(connection().catalog().tableExists(TableIdentifier.of("a", "b", "c.d")))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "db.", "db.`t", "db.a/b", "`..`.t"})
    void aMalformedTableNameIsRefused(String text) {
        assertThatThrownBy(() -> catalog().table(text))
                .isInstanceOf(PipelineException.class)
                .hasMessageContaining(text);
    }

    @Test
    void partitionTextTakesTheUsualSpellings() {
        start(
                sink().partitionedBy("DAYS( ts )", "bucket(16, ID), truncate(s, 4)", "user.id", "void(\"a.b, (c)\")"),
                "events",
                EVENTS);

        assertThat(table().spec().fields())
                .extracting(field -> field.transform() + " " + table().schema().findColumnName(field.sourceId()))
                .containsExactly("day ts", "bucket[16] id", "truncate[4] s", "identity user.id", "void a.b, (c)");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "week(ts) | there is no transform 'week'",
                "day(time) | there is no column 'time'",
                "day(s) | string",
                "day(ts, id) | it takes one column",
                "bucket(0, id) | a number above zero",
                "bucket(id) | a number above zero",
                "user | non-primitive",
                "tags.element | 'tags' is not a struct",
                "day(ts | unmatched parenthesis"
            })
    void badPartitionTextFailsBeforeAnythingIsCreated(String text, String reason) {
        assertThatThrownBy(() -> sink().partitionedBy(text).openCommitter("events", EVENTS))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContainingAll("cannot partition by '" + text + "'", reason);

        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"year, -1, 55", "month, -12, 665", "day, -365, 20254", "hour, -8760, 486108"})
    void manifestsHoldTheTimeRangeOfEachRowBefore1970Too(String transform, int early, int late) {
        // Iceberg's own transforms put the first of these in the range before its own.
        List<List<Object>> rows = Stream.of("1969-01-01T00:00:00.999999Z", "1969-01-01T00:00:00Z", "2025-06-15T12:00Z")
                .map(text -> row(OffsetDateTime.parse(text)))
                .toList();

        Run.append(sink().partitionedBy(transform + "(ts)"), Schemas.parse("ts timestamptz"), rows);

        assertThat(Rows.files(table()))
                .extracting(file -> file.partition().get(0, Integer.class))
                .containsExactlyInAnyOrder(early, late);
        assertThat(Rows.read(table(), Expressions.greaterThanOrEqual("ts", "1969-01-01T00:00:00+00:00")))
                .hasSize(3);
        assertThat(Rows.read(table(), Expressions.equal("ts", "1969-01-01T00:00:00.999999+00:00")))
                .hasSize(1);
    }

    @Test
    void aPartitionValueStaysTextAndMayBeTooLongForAPath() {
        List<String> values = List.of("../../x", "null", "", "é".repeat(300));

        Run.append(
                sink().partitionedBy("s"),
                Schemas.parse("s string"),
                values.stream().map(Rows::row).toList());

        assertThat(Rows.read(table())).extracting(row -> row.get(0)).containsExactlyInAnyOrderElementsOf(values);
        assertThat(Rows.filesUnder(directory.resolve(name.replace('.', '/') + "/data"), ".parquet"))
                .hasSize(4);
    }

    @Test
    void aDecimalWhosePartitionDoesNotFitItsTypeIsABadRecord() {
        IcebergTable sink = sink().partitionedBy("truncate(10, d)");

        assertThatThrownBy(() -> Run.append(sink, Schemas.parse("d decimal(2,0)"), List.of(row(new BigDecimal(-99)))))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("offset 100", "'d' is -99", "-100");
    }
}
