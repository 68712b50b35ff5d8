package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.Rows.row;
import static dev.tidewater.iceberg.SourceTable.ids;
import static dev.tidewater.iceberg.SourceTable.range;
import static dev.tidewater.iceberg.SourceTable.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Source;
import dev.tidewater.parquet.RandomTables;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransientException;
import dev.tidewater.testkit.Row;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Files;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables that Iceberg's own writers made, in each file format. */
class AnyTableTest {
    private static final Map<String, String> V3 = Map.of("format-version", "3");

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
    void everyTypeComesAsItWasWritten(FileFormat format) {
        Schema schema = Schemas.parse("b boolean, i int, l long, f float, d double, m decimal(9,2), w decimal(38,10),"
                + " day date, t time, ts timestamp, tz timestamptz, ns timestamptz_ns, s string, u uuid, x fixed(3),"
                + " y binary, st struct<a int, tags list<string>>, pairs map<string, struct<on date>>");
        try (SourceTable table = create(schema, V3).in(format)) {
            Record inner = Rows.struct(table.table.schema().findType("pairs.value"), LocalDate.of(1969, 12, 31));
            Record full = table.record(
                    true,
                    -1,
                    Long.MIN_VALUE,
                    -0.0f,
                    Double.NaN,
                    new BigDecimal("-1234567.89"),
                    new BigDecimal("-9999999999999999999999999999.0000000001"),
                    LocalDate.of(1900, 2, 28),
                    LocalTime.of(23, 59, 59, 999_999_000),
                    LocalDateTime.parse("1955-11-05T06:00:00.000001"),
                    OffsetDateTime.parse("2024-02-29T12:00:00Z"),
                    OffsetDateTime.parse("2024-02-29T12:00:00.000000001Z"),
                    "é😀",
                    UUID.fromString("f81d4fae-7dec-11d0-a765-00a0c91e6bf6"),
                    new byte[] {1, -2, 3},
                    ByteBuffer.wrap(new byte[] {0, -1}),
                    Rows.struct(table.table.schema().findType("st"), null, row("a", null)),
                    Map.of("k", inner));
            List<Record> rows = List.of(full, table.record(), full);
            table.append(table.file(rows));

            assertSameRows(read(table.source()), rows);
        }
    }

    @Test
    void randomParquetTablesComeAsTheyWereWritten() {
        for (int seed = 0; seed < 12; seed++) {
            RandomTables random = new RandomTables(seed);
            Map<String, String> properties = Map.of(
                    "format-version", "3",
                    "write.parquet.compression-codec",
                            List.of("zstd", "snappy", "gzip", "uncompressed").get(seed % 4),
                    "write.parquet.page-version", seed % 3 == 0 ? "v2" : "v1",
                    "write.parquet.page-row-limit", "70",
                    "write.parquet.row-group-size-bytes", "4000");
            try (SourceTable table = new SourceTable(
                    directory, "t" + seed, random.schema(3), PartitionSpec.unpartitioned(), properties)) {
                List<Record> rows = random.rows(table.table.schema(), 300);
                table.append(table.file(rows));

                assertSameRows(read(table.source()), rows);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
    void deletesOfEveryKindApply(FileFormat format) throws IOException {
        try (SourceTable words = create(SourceTable.WORDS, Map.of()).in(format)) {
            DataFile first = words.words(0, 5);
            DataFile second = words.words(5, 10);
            words.append(first, second);
            words.deletePositions(first, 0, 4);
            Schema key = words.table.schema().select("word");
            words.table
                    .newRowDelta()
                    .addDeletes(words.equalityDeletes(
                            "word", key, Rows.struct(key.asStruct(), "w2"), Rows.struct(key.asStruct(), "w7")))
                    .addRows(words.file(List.of(words.record(70L, "w7"))))
                    .commit();
            words.table.updateProperties().set("format-version", "3").commit();
            words.deletePositions(second, 3);
            DataFile third = words.words(10, 13);
            words.append(third);
            words.deletePositions(third, 1);

            List<Long> left = List.of(1L, 3L, 5L, 6L, 9L, 10L, 12L, 70L);
            assertThat(ids(read(words.source()))).isEqualTo(left);
            assertThat(ids(read(words.flow().select("id")))).isEqualTo(left);

            words.table.updateSchema().deleteColumn("word").commit();
            words.table
                    .updateSchema()
                    .addColumn("word", Types.IntegerType.get())
                    .commit();
            assertThat(ids(read(words.source()))).isEqualTo(left);
        }
    }

    @Test
    void anEqualityDeleteOnAFieldOfAStructApplies() throws IOException {
        try (SourceTable table = create(Schemas.parse("id long, who struct<name string, born date>"), Map.of())) {
            Type who = table.table.schema().findType("who");
            LocalDate day = LocalDate.of(2000, 1, 1);
            table.append(
                    table.record(0L, Rows.struct(who, "a", day)),
                    table.record(1L, Rows.struct(who, "b", day.plusDays(1))));
            Schema key = table.table.schema().select("who.born");
            Record deleted = Rows.struct(key.asStruct(), Rows.struct(key.findType("who"), day));
            table.table
                    .newRowDelta()
                    .addDeletes(table.equalityDeletes("who.born", key, deleted))
                    .commit();

            assertThat(ids(read(table.source()))).containsExactly(1L);
            assertThat(ids(read(table.flow().select("id")))).containsExactly(1L);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "ORC", "AVRO"})
    void oldFilesFollowAnEvolvedSchemaAndSpec(FileFormat format) {
        Schema schema = Schemas.parse("id int, gone string, f float, m decimal(5,2), s struct<a int, b int>");
        try (SourceTable table = create(schema, Map.of()).in(format)) {
            Record pair = Rows.struct(table.table.schema().findType("s"), 1, 2);
            table.append(table.record(1, "old", 0.5f, new BigDecimal("-1.25"), pair));
            table.table
                    .updateSchema()
                    .deleteColumn("gone")
                    .deleteColumn("s.a")
                    .updateColumn("id", Types.LongType.get())
                    .updateColumn("f", Types.DoubleType.get())
                    .updateColumn("m", Types.DecimalType.of(30, 2))
                    .addColumn("s", "c", Types.StringType.get())
                    .commit();
            table.table
                    .updateSchema()
                    .addColumn("gone", Types.StringType.get())
                    .renameColumn("f", "d")
                    .commit();
            table.table.updateSchema().moveFirst("m").commit();
            table.table.updateSpec().addField("gone").commit();
            Type struct = table.table.schema().findType("s");
            Record newer = table.record(new BigDecimal("2.00"), 1L << 40, 0.1, Rows.struct(struct, 3, "c"), "new");
            table.append(newer);

            assertSameRows(
                    read(table.flow().filter("id = 1")),
                    List.of(table.record(new BigDecimal("-1.25"), 1L, 0.5, Rows.struct(struct, 2, null), null)));
            assertSameRows(read(table.flow().filter("gone = 'new'")), List.of(newer));
            assertThat(read(table.flow().filter("gone IS NULL").select("id"))).containsExactly(row(1L));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "AVRO"})
    void aColumnThatWasAddedWithADefaultHasItInOldRows(FileFormat format) {
        try (SourceTable words = create(SourceTable.WORDS, V3).in(format)) {
            words.appendWords(0, 1);
            words.table
                    .updateSchema()
                    .addRequiredColumn("n", Types.IntegerType.get(), Expressions.lit(7))
                    .addColumn("day", Types.DateType.get(), Expressions.lit(1))
                    .commit();
            words.append(words.record(1L, "w1", 8, null));

            assertThat(read(words.source()))
                    .containsExactlyInAnyOrder(row(0L, "w0", 7, LocalDate.of(1970, 1, 2)), row(1L, "w1", 8, null));
            assertThat(ids(read(words.flow().filter("n = 7")))).containsExactly(0L);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "AVRO"})
    void aPartitionValueOfAnOlderSnapshotTakesItsColumnsWiderType(FileFormat format) {
        Schema schema = Schemas.parse("n int, word string");
        PartitionSpec spec = PartitionSpec.builderFor(schema).identity("n").build();
        try (SourceTable table = new SourceTable(directory, "t", schema, spec, Map.of()).in(format)) {
            long old = table.append(table.record(1, "a"));
            table.table.manageSnapshots().createBranch("old", old).commit();
            table.table.updateSchema().updateColumn("n", Types.LongType.get()).commit();
            table.append(table.record(2L, "b"));

            assertThat(read(table.source().atBranch("old"))).containsExactly(row(1L, "a"));
            assertThat(read(table.source().atSnapshot(old))).containsExactly(row(1, "a"));
        }
    }

    @Test
    void aFileThatCannotBeReadForAMomentIsReadLaterAndADamagedOneIsNamed() throws IOException {
        try (SourceTable words = create(SourceTable.WORDS, Map.of())) {
            DataFile file = words.words(0, 3);
            words.append(file);
            Map<String, String> properties = new HashMap<>(words.lake.icebergProperties());
            properties.remove("catalog-impl");
            properties.putAll(Map.of("type", "jdbc", "io-impl", FaultyFileIO.class.getName()));
            Source faulty = IcebergCatalog.of("local", properties).table("db.t");
            AtomicInteger attempts = new AtomicInteger();
            FaultyFileIO.onRead = location -> {
                if (location.equals(file.location()) && attempts.incrementAndGet() == 1) {
                    throw new IOException("Connection reset");
                }
            };
            try {
                assertThat(ids(read(faulty))).isEqualTo(range(0, 3));
                assertThat(attempts).hasValue(2);
            } finally {
                FaultyFileIO.reset();
            }

            Path path = Path.of(file.location().replaceFirst("^file:", ""));
            java.nio.file.Files.write(path, new byte[(int) file.fileSizeInBytes()]);
            assertThatThrownBy(() -> read(words.source()))
                    .isNotInstanceOf(TransientException.class)
                    .hasMessageContainingAll(file.location(), "not Parquet");
        }
    }

    /** As after a migration from Hive: the file has no field ids, and its partition columns are only in its path. */
    @Test
    void anImportedFileIsReadByTheNameMappingAndItsPartitionValues() throws Exception {
        Path file = directory.resolve("hive.parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:", duckSettings());
                Statement statement = duck.createStatement()) {
            statement.execute("COPY (SELECT 'a' AS old_name, 5::BIGINT AS id) TO '" + file + "' (FORMAT parquet)");
        }
        Schema schema = Schemas.parse("id long, old_name string, region string, day date");
        PartitionSpec spec = PartitionSpec.builderFor(schema)
                .identity("region")
                .identity("day")
                .build();
        try (SourceTable table = new SourceTable(directory, "t", schema, spec, Map.of())) {
            String mapping = NameMappingParser.toJson(MappingUtil.create(table.table.schema()));
            table.table
                    .updateProperties()
                    .set(TableProperties.DEFAULT_NAME_MAPPING, mapping)
                    .commit();
            table.append(DataFiles.builder(table.table.spec())
                    .withInputFile(Files.localInput(file.toFile()))
                    .withPartitionPath("region=eu/day=2024-02-29")
                    .withRecordCount(1)
                    .build());
            table.table.updateSchema().renameColumn("old_name", "word").commit();

            assertThat(read(table.source())).containsExactly(row(5L, "a", "eu", LocalDate.of(2024, 2, 29)));
        }
    }

    @Test
    void olderVersionsAreReadWithTheSchemaThatTheyHad() {
        try (SourceTable words = create(SourceTable.WORDS, Map.of())) {
            long first = words.appendWords(0, 2);
            Instant then = Instant.ofEpochMilli(words.table.currentSnapshot().timestampMillis());
            words.table
                    .manageSnapshots()
                    .createTag("v1", first)
                    .createBranch("audit", first)
                    .commit();
            words.table
                    .newAppend()
                    .appendFile(words.words(2, 3))
                    .toBranch("audit")
                    .commit();
            words.appendWords(10, 11);
            words.table.updateSchema().renameColumn("word", "text").commit();

            for (Source old : List.of(
                    words.source().atSnapshot(first),
                    words.source().atTag("v1"),
                    words.source().asOf(then))) {
                assertThat(ids(read(SourceTable.flow(old).filter("word LIKE 'w%'"))))
                        .isEqualTo(range(0, 2));
            }
            assertThat(ids(read(
                            SourceTable.flow(words.source().atBranch("audit")).filter("text LIKE 'w%'"))))
                    .isEqualTo(range(0, 3));
            assertThatThrownBy(() -> read(words.source().atTag("v2"))).hasMessageContaining("[audit, main, v1]");
            assertThatThrownBy(() -> read(words.source().atSnapshot(7))).hasMessageContaining("has no snapshot 7");
            assertThatThrownBy(() -> read(words.source().asOf(Instant.EPOCH)))
                    .hasMessageContaining("begins at " + then);
            assertThatThrownBy(() -> words.source().atTag("v1").stream()).hasMessageContaining("streamAfter");
            assertThatThrownBy(() -> words.source().atTag("v1").atBranch("audit"))
                    .hasMessageContaining("both at tag v1 and at branch audit");
        }
    }

    @Test
    void aTaskReadsWithoutTheCatalog() {
        try (SourceTable words = create(SourceTable.WORDS, Map.of())) {
            words.appendWords(0, 3);
            Source source = words.source();
            List<SplitRange> ranges = SourceTable.discover(source, null).backlog();
            Source copy = SerializationUtil.deserializeFromBytes(SerializationUtil.serializeToBytes(source));
            words.drop();

            assertThat(SourceTable.rowsOf(copy, ranges))
                    .map(Row::values)
                    .map(row -> row.get(0))
                    .containsExactly(0L, 1L, 2L);
        }
    }

    private static Properties duckSettings() {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        return settings;
    }

    private static void assertSameRows(List<List<Object>> read, List<Record> written) {
        List<Object> expected = new ArrayList<>();
        for (Record record : written) {
            expected.add(RandomTables.comparable(
                    IntStream.range(0, record.size()).mapToObj(record::get).toList()));
        }
        assertThat(read).map(RandomTables::comparable).isEqualTo(expected);
    }

    private SourceTable create(Schema schema, Map<String, String> properties) {
        return new SourceTable(directory, "t", schema, PartitionSpec.unpartitioned(), properties);
    }
}
