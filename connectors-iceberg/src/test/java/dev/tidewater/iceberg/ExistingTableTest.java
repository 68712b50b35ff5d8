package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.Rows.row;
import static dev.tidewater.iceberg.Rows.struct;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.value.Schemas;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Appending to a table that someone else made. */
class ExistingTableTest extends CatalogTest {
    private static final Map<String, String> V3 = Map.of("format-version", "3");

    @Test
    void columnsMatchByNameAtEveryDepthInAnyOrderAndCase() {
        Schema table = create("id long, absent string, items map<long, list<struct<sku:string, n:long, gone:date>>>")
                .schema();
        Schema input = Schemas.parse("ITEMS map<int, list<struct<N:int, Sku:string>>>, Id long");
        Record item = struct(input.findType("ITEMS.value.element"), 2, "a");

        Run.append(sink(), input, List.of(row(Map.of(5, Arrays.asList(item, null)), 1L), row(null, 2L)));

        Record stored = struct(table.findType("items.value.element"), "a", 2L, null);
        assertThat(Rows.read(table()))
                .containsExactly(
                        struct(table.asStruct(), 1L, null, Map.of(5L, Arrays.asList(stored, null))),
                        struct(table.asStruct(), 2L, null, null));
    }

    static Stream<Arguments> widenings() {
        LocalDateTime time = LocalDateTime.parse("1969-12-31T23:59:59.999999");
        return Stream.of(
                Arguments.of("int", "long", Integer.MIN_VALUE, (long) Integer.MIN_VALUE),
                Arguments.of("int", "double", Integer.MAX_VALUE, (double) Integer.MAX_VALUE),
                Arguments.of("float", "double", 0.1f, (double) 0.1f),
                Arguments.of("int", "decimal(12,2)", -7, new BigDecimal("-7.00")),
                Arguments.of("long", "decimal(19,0)", Long.MIN_VALUE, BigDecimal.valueOf(Long.MIN_VALUE)),
                Arguments.of("decimal(4,2)", "decimal(12,3)", new BigDecimal("-99.99"), new BigDecimal("-99.990")),
                Arguments.of("decimal(4,2)", "decimal(38,2)", new BigDecimal("-99.99"), new BigDecimal("-99.99")),
                Arguments.of(
                        "date",
                        "timestamp",
                        time.toLocalDate(),
                        time.toLocalDate().atStartOfDay()),
                Arguments.of("timestamp", "timestamp_ns", time, time));
    }

    @ParameterizedTest
    @MethodSource("widenings")
    void losslessWideningIsApplied(String from, String to, Object value, Object stored) {
        create("v " + to);

        Run.append(sink(), Schemas.parse("v " + from), List.of(row(value), row((Object) null)));

        assertThat(Rows.read(table())).extracting(row -> row.get(0)).containsExactly(stored, null);
    }

    @Test
    void aTimeBeyondTheRangeOfNanosecondsIsABadRecord() {
        create("v timestamp_ns");

        assertThatThrownBy(() -> Run.append(sink(), Schemas.parse("v date"), List.of(row(LocalDate.of(2263, 1, 1)))))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("offset 100", "'v' is 2263-01-01", "timestamp_ns");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "v long | v int | 'v' is long in the input and int in the table",
                "v long | v double | Cast it in the pipeline",
                "v int | v float | 'v' is int in the input and float in the table",
                "v int | v decimal(10,1) | 'v' is int in the input",
                "v decimal(9,2) | v decimal(9,3) | 'v' is decimal(9,2) in the input and decimal(9,3) in the table",
                "v timestamp | v timestamptz | 'v' is timestamp in the input and timestamptz in the table",
                "v list<struct<a:string>> | v list<struct<a:int>> | 'v.element.a' is string in the input and int",
                "v list<int> | v int | 'v' is list<int> in the input and int in the table",
                "v int, extra date | v int | the table has no column 'extra' (date)",
                "v struct<a:int, b:int> | v struct<a:int> | the table has no column 'v.b' (int)",
                "v int | v int, id long not null | 'id' (long) is required",
                "v struct<a:int> | v struct<a:int, b:int not null> | 'v.b' (int) is required"
            })
    void anInputThatDoesNotFitFailsAtStart(String input, String table, String message) {
        create(table);

        assertRefused(Schemas.parse(input), message);
    }

    @Test
    void namesThatDifferOnlyInCaseMustMatchExactly() {
        Type type = Types.IntegerType.get();
        create(new Schema(optional(1, "id", type), optional(2, "ID", type), optional(3, "n", type)), V3);

        assertRefused(Schemas.parse("Id int"), "'Id' could mean 'id' or 'ID'");
        assertRefused(new Schema(optional(1, "n", type), optional(2, "N", type)), "both 'n' and 'N' match column 'n'");
        Run.append(sink(), Schemas.parse("ID int"), List.of(row(1)));

        assertThat(Rows.read(table())).containsExactly(struct(table().schema().asStruct(), null, 1, null));
    }

    @Test
    void absentColumnsGetTheirWriteDefaultAndAnExplicitNullStaysNull() {
        Table table = create("id long, user struct<name:string>");
        table.updateSchema()
                .addColumn("region", Types.StringType.get(), Literal.of("eu"))
                .addRequiredColumn("day", Types.DateType.get(), Literal.of(1))
                .addColumn("user", "score", Types.DecimalType.of(20, 1), null, Literal.of(new BigDecimal("1.5")))
                .addColumn("old", Types.IntegerType.get(), Literal.of(7))
                .commit();
        table.updateSchema().updateColumnDefault("old", null).commit();
        table.updateSpec().addField("day").commit();
        Schema input = Schemas.parse("id long, user struct<name:string>, region string");

        Run.append(sink(), input, List.of(row(1L, struct(input.findType("user"), "ann"), null)));
        Run.append(sink(), Run.IDS, List.of(row(2L)));

        Type type = table.schema().asStruct();
        Record ann = struct(table.schema().findType("user"), "ann", new BigDecimal("1.5"));
        assertThat(Rows.read(table(), Expressions.equal("day", "1970-01-02")))
                .containsExactlyInAnyOrder(
                        struct(type, 1L, ann, null, LocalDate.ofEpochDay(1), null),
                        struct(type, 2L, null, "eu", LocalDate.ofEpochDay(1), null));
    }

    @Test
    void aNullInARequiredFieldIsABadRecordThatNamesThePath() {
        create("id long not null, items list<struct<sku:string not null>>");
        Schema input = Schemas.parse("id long, items list<struct<sku:string>>");
        Record good = struct(input.findType("items.element"), "a");
        Record bad = struct(input.findType("items.element"), (Object) null);
        List<Object> fine = row(1L, Arrays.asList(good, null, good));
        Run run = start(sink(), "events", input);

        assertThatThrownBy(() -> run.stage(Rows.batch(input, List.of(fine, row(null, null)))))
                .isInstanceOf(BadRecordException.class)
                .hasMessage("events-0, offset 101: field 'id' is null, and the table requires a value");
        Batch nested = Rows.batch(input, List.of(fine, row(2L, null), row(3L, List.of(good, bad)), row(null, null)));
        try (SinkWriter writer = run.writer()) {
            assertThatThrownBy(() -> writer.write(nested))
                    .hasMessageContaining("offset 102: field 'items.element.sku'");
            assertThat(writer.flush()).as("what it took of the bad batch").isEmpty();
        }
        run.commit(run.stage(Rows.batch(input, List.of(fine))));

        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void optionalColumnsOfTypesThatCannotBeWrittenAreLeftOut() {
        create(new Schema(required(1, "id", Types.LongType.get()), optional(2, "v", Types.VariantType.get())), V3);

        assertRefused(Schemas.parse("id long, v string"), "'v' is of type variant, which cannot be written");
        start().commit(1);

        assertThat(Rows.read(table())).containsExactly(struct(table().schema().asStruct(), 1L, null));
    }

    @Test
    void rowsOfAVersion3TableGetTheirLineage() {
        create("id long");
        Run run = start();
        run.commit(10, 11);
        run.commit(12);

        Schema withLineage = MetadataColumns.schemaWithRowLineage(table().schema());
        assertThat(Rows.toList(
                        IcebergGenerics.read(table()).project(withLineage).build()))
                .extracting(row -> List.of(row.get(0), row.get(1), row.get(2)))
                .containsExactlyInAnyOrder(List.of(10L, 0L, 2L), List.of(11L, 1L, 2L), List.of(12L, 2L, 3L));
    }

    @Test
    void locationsAndMetricsModesAreHonouredAndNoSortOrderIsClaimed() {
        Schema schema = Schemas.parse("id long, secret string");
        Map<String, String> properties = Map.of(
                "write.data.path", directory + "/elsewhere",
                "write.object-storage.enabled", "true",
                "write.metadata.metrics.column.secret", "none");
        create(schema, properties).replaceSortOrder().asc("id").commit();

        Run.append(sink(), schema, List.of(row(2L, "b"), row(1L, "a")));

        DataFile file = Rows.files(table()).get(0);
        assertThat(file.location()).startsWith(directory + "/elsewhere/").containsPattern("/[01]{4}/[01]{4}/");
        assertThat(file.lowerBounds()).containsOnlyKeys(1);
        assertThat(file.sortOrderId()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "format-version, 1",
        "write.format.default, orc",
        "encryption.key-id, k",
        "write.upsert.enabled, true",
        "write.target-file-size-bytes, 1GB",
        "write.parquet.compression-codec, lzo"
    })
    void whatCannotBeHonouredIsRefusedByName(String key, String value) {
        assertThatThrownBy(() -> sink().property(key, value).openCommitter("events", Run.IDS))
                .hasMessageContaining(key);
        create(Run.IDS, key.equals("format-version") ? Map.of(key, value) : Map.of(key, value, "format-version", "3"));

        assertRefused(Run.IDS, key);
    }

    @Test
    void theTablesOwnPartitioningIsFollowedAndADifferentOneIsRefused() {
        create("id long")
                .updateSpec()
                .addField("shard", Expressions.bucket("id", 4))
                .commit();

        assertThatThrownBy(() -> sink().partitionedBy("bucket(8, id)").openCommitter("events", Run.IDS))
                .hasMessageContainingAll("is partitioned by bucket(4, id)", "to be partitioned by bucket(8, id)");
        start(sink().partitionedBy("bucket(4, ID)"), "events", Run.IDS).commit(1);
        start().commit(2);

        assertThat(Rows.files(table()))
                .hasSize(2)
                .allMatch(file -> file.location().contains("/shard="));
    }

    @Test
    void aColumnThatIsDroppedAndAddedAgainStopsTheRunThatFillsIt() {
        create("id long, other int");
        Run run = start();
        Run.Commit harmless = run.prepare(1);
        dropAndAddAgain("other");
        harmless.send();
        Run.Commit stale = run.prepare(2);
        dropAndAddAgain("id");

        assertThatThrownBy(stale::send)
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContaining("Column 'id' of table local." + name + " was dropped and added again");
        start().commit(2);

        assertThat(Rows.read(table())).extracting(row -> row.getField("id")).containsExactlyInAnyOrder(null, 2L);
    }

    private void dropAndAddAgain(String column) {
        table().updateSchema().deleteColumn(column).commit();
        table().updateSchema().addColumn(column, Types.LongType.get()).commit();
    }

    private Table create(String schema) {
        return create(Schemas.parse(schema), V3);
    }

    private Table create(Schema schema, Map<String, String> properties) {
        return connection().catalog().createTable(identifier(), schema, PartitionSpec.unpartitioned(), properties);
    }

    private void assertRefused(Schema input, String message) {
        assertThatThrownBy(() -> sink().openCommitter("events", input))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContainingAll("Cannot write to table local." + name, message);
    }
}
