package dev.tidewater.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.column.JavaValues;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileInput;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads what three writers wrote: ours, Iceberg's and DuckDB's. */
class ParquetFilesTest {
    @TempDir
    Path folder;

    @Property(tries = 80, seed = "5", shrinking = ShrinkingMode.OFF)
    void anyRangeOfARandomTableReadsBack(@ForAll long seed) throws IOException {
        try (Sample sample = Sample.random(seed, 4)) {
            MemoryFile file = MemoryFile.of(sample.path());
            int from = new Random(seed).nextInt(sample.rows().size());
            int to = new Random(~seed).nextInt(from, sample.rows().size()) + 1;
            FileDecoder decoder = decoder(Parquet.files(), file);
            assertThat(decoder.end(file)).isEqualTo(sample.rows().size());
            assertThat(rows(decoder, file, from, to))
                    .isEqualTo(RandomTables.comparable(sample.rows().subList(from, to)));
        }
    }

    @Property(tries = 30, seed = "6", shrinking = ShrinkingMode.OFF)
    void bothVersionsOfPagesFromIcebergsWriterReadBack(@ForAll long seed) throws IOException {
        try (Sample ours = Sample.random(seed, 3)) {
            Map<String, String> properties = new HashMap<>(ours.properties());
            properties.put("write.parquet.page-version", seed % 2 == 0 ? "v1" : "v2");
            try (Sample theirs =
                    new Sample(ours.schema(), ours.rows(), properties, ours.path(), ours.file()).writtenByIceberg()) {
                assertThat(rows(Parquet.files(), MemoryFile.of(theirs.path())))
                        .isEqualTo(RandomTables.comparable(ours.rows()));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            255::UTINYINT                                 | int                       | 255
            4294967295::UINTEGER                          | long                      | 4294967295
            18446744073709551615::UBIGINT                 | decimal(20,0)             | 18446744073709551615
            -1.5::DECIMAL(4,1)                            | decimal(4,1)              | -1.5
            -1.5::DECIMAL(30,2)                           | decimal(30,2)             | -1.50
            '1969-12-31 23:59:59.123'::TIMESTAMP_MS       | timestamp                 | 1969-12-31T23:59:59.123
            '2024-03-09 01:02:03.123456789'::TIMESTAMP_NS | timestamp_ns              | 2024-03-09T01:02:03.123456789
            '01:02:03.5'::TIME                            | time                      | 01:02:03.500
            'b'::ENUM('a', 'b')                           | string                    | b
            [[1, NULL], [], NULL]                         | list<list<int>>           | [[1, null], [], null]
            MAP {'k': {'x': 1}, 'l': NULL}                | map<string,struct<x:int>> | [[k, [1]], [l, null]]
            """)
    void aValueFromDuckDbKeepsItsMeaning(String sql, String type, String value) throws Exception {
        MemoryFile file = duck("SELECT " + sql + " AS v", "");
        assertThat(Schemas.describe(decoder(Parquet.files(), file).schema())).isEqualTo("v " + type);
        assertThat(rows(Parquet.files(), file)).hasToString("[[" + value + "]]");
    }

    @ParameterizedTest
    @CsvSource({"snappy, v1", "gzip, v2", "zstd, v2", "lz4_raw, v1"})
    void everyCodecIsReadAcrossRowGroupsAndBatches(String codec, String version) throws Exception {
        MemoryFile file = duck(
                "SELECT i, 'w' || i AS s, i / 2 AS d FROM range(10000) t(i)",
                ", ROW_GROUP_SIZE 2048, COMPRESSION " + codec + ", PARQUET_VERSION " + version);
        assertThat(rows(Parquet.files(), file))
                .isEqualTo(IntStream.range(0, 10_000)
                        .mapToObj(i -> List.of((long) i, "w" + i, i / 2.0))
                        .toList());
    }

    @Test
    void filesAreJoinedByNameInTheWidestType() throws Exception {
        MemoryFile first = duck("SELECT 1 AS id, {'x': 1} AS s", "");
        MemoryFile second = duck("SELECT {'y': 'b', 'x': 2} AS s, 'new' AS note, 2::BIGINT AS ID", "");
        FileDecoder both = decoder(Parquet.files(), first, second);
        assertThat(Schemas.describe(both.schema())).isEqualTo("id long, s struct<x:int, y:string>, note string");
        assertThat(rows(both, first, 0, 1)).hasToString("[[1, [1, null], null]]");
        assertThat(rows(both, second, 0, 1)).hasToString("[[2, [2, b], new]]");

        assertThatThrownBy(() -> rows(decoder(Parquet.files(), first), second, 0, 1))
                .hasMessageContaining("a field 'note'");
        MemoryFile third = duck("SELECT 'x' AS id", "");
        assertThatThrownBy(() -> decoder(Parquet.files(), first, third)).hasMessageContaining("'id' is a string");
    }

    @Test
    void aDeclaredSchemaIsAProjectionThatChangesNoValue() throws Exception {
        MemoryFile file = duck(
                "SELECT 1 AS n, INTERVAL 1 DAY AS span, 'x'::BLOB AS b, '\\xFF'::BLOB AS bad, NULL::INT AS gap", "");
        assertThatThrownBy(() -> rows(Parquet.files(), file))
                .hasMessageContainingAll("'span' is an interval", "Parquet.files(");
        assertThat(rows(Parquet.files("b string, n long"), file)).hasToString("[[x, 1]]");
        assertThatThrownBy(() -> rows(Parquet.files("bad string"), file)).hasMessageContainingAll("row 1", "UTF-8");
        assertThatThrownBy(() -> rows(Parquet.files("gap int not null"), file)).hasMessageContaining("'gap' is null");
        assertThatThrownBy(() -> rows(Parquet.files("n float"), file))
                .hasMessageContaining("cannot be read as a float");
        assertThatThrownBy(() -> rows(Parquet.files("m int"), file)).hasMessageContaining("no field 'm'");
    }

    @Test
    void int96IsAnInstantWhoseNanosecondsAreNeverDropped() throws IOException {
        assertThat(rows(Parquet.files(), int96(2_440_587, 1_000))).hasToString("[[1969-12-31T00:00:00.000001Z]]");
        assertThat(rows(Parquet.files(), int96(5_373_484, 0))).hasToString("[[9999-12-31T00:00Z]]");
        MemoryFile precise = int96(2_440_588, 1);
        assertThatThrownBy(() -> rows(Parquet.files(), precise)).hasMessageContaining("timestamptz_ns");
        assertThat(rows(Parquet.files("v timestamptz_ns"), precise)).hasToString("[[1970-01-01T00:00:00.000000001Z]]");
    }

    @Test
    void aTimeOutsideTheDayIsABadRecord() throws Exception {
        MemoryFile file = duck("SELECT TIME '24:00:00' AS t", "");
        assertThatThrownBy(() -> rows(Parquet.files(), file)).hasMessageContainingAll("row 1", "'t'", "no time of day");
    }

    @Test
    void aUuidOfAnotherLengthIsRefused() throws IOException {
        MemoryFile file = fixed(new byte[] {1, 2})
                .edit(footer -> footer.schema.get(1).setLogicalType(LogicalType.UUID(new UUIDType())));
        assertThatThrownBy(() -> rows(Parquet.files(), file)).hasMessageContaining("not of 16 bytes");
    }

    @Test
    void aValueThatClaimsToBeLongerThanItsPageIsNotAllocated() throws Exception {
        MemoryFile file = duck("SELECT {'s': 'marker'} AS v", ", COMPRESSION uncompressed");
        int value = new String(file.bytes(), StandardCharsets.ISO_8859_1).indexOf("\6\0\0\0marker");
        ByteBuffer.wrap(file.bytes()).order(ByteOrder.LITTLE_ENDIAN).putInt(value, Integer.MAX_VALUE);
        assertThatThrownBy(() -> rows(Parquet.files(), file)).hasMessageContaining("damaged");
    }

    @Test
    void aRunThatClaimsBillionsOfValuesNamesItsFile() throws Exception {
        MemoryFile file = duck("SELECT {'s': 'marker'} AS v", ", COMPRESSION uncompressed");
        // The last run of levels is two bytes. It becomes the header of a packed run, which reaches into the value.
        int value = new String(file.bytes(), StandardCharsets.ISO_8859_1).indexOf("\6\0\0\0marker");
        ByteBuffer page = ByteBuffer.wrap(file.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        page.putInt(value - 6, 5).put(value - 2, new byte[] {-1, -1, -1, -1, 1});
        assertThatThrownBy(() -> rows(Parquet.files(), file)).hasMessageContaining("damaged");
    }

    @Test
    void halfPrecisionBecomesAFloat() throws IOException {
        MemoryFile file = fixed(new byte[] {0, (byte) 0xBE})
                .edit(footer -> footer.schema.get(1).setLogicalType(LogicalType.FLOAT16(new Float16Type())));
        assertThat(rows(Parquet.files(), file)).hasToString("[[-1.5]]");
    }

    @Test
    void anEarlyDateInSparksOldCalendarIsRefused() throws Exception {
        MemoryFile file = duck("SELECT DATE '1000-01-01' AS d", "")
                .edit(footer -> footer.addToKey_value_metadata(new KeyValue("org.apache.spark.legacyDateTime")));
        assertThatThrownBy(() -> rows(Parquet.files(), file)).hasMessageContainingAll("'d'", "older calendar");
    }

    @Test
    void theOlderLayoutsOfListsAreRead() throws IOException {
        MemoryFile file = ours("v list<int not null> not null", List.of(1, 2));
        MemoryFile twoLevels = file.edit(footer -> {
            footer.schema.remove(2);
            footer.schema.get(2).setRepetition_type(FieldRepetitionType.REPEATED);
        });
        MemoryFile bare = twoLevels.edit(footer -> footer.schema.remove(1));
        MemoryFile ofStructs = file.edit(footer -> footer.schema.get(2).setName("array"));
        assertThat(rows(Parquet.files(), twoLevels)).hasToString("[[[1, 2]]]");
        assertThat(rows(Parquet.files(), bare)).hasToString("[[[1, 2]]]");
        assertThat(rows(Parquet.files(), ofStructs)).hasToString("[[[[1], [2]]]]");
    }

    @Test
    void aDamagedFileIsRefused() throws IOException {
        byte[] bytes = ours("v string", "needle").bytes();
        assertThatThrownBy(() -> rows(Parquet.files(), new MemoryFile(Arrays.copyOf(bytes, bytes.length - 1))))
                .hasMessage("Cannot read sample: it is not Parquet, or is cut off.");
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("needle")]++;
        assertThatThrownBy(() -> rows(Parquet.files(), new MemoryFile(bytes)))
                .hasMessageContaining("fails its checksum");
    }

    /** No writer at hand makes INT96, whose plain form is that of twelve fixed bytes. */
    private static MemoryFile int96(int julianDay, long nanos) throws IOException {
        return fixed(ByteBuffer.allocate(12)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putLong(nanos)
                        .putInt(julianDay)
                        .array())
                .edit(footer -> footer.schema.get(1).setType(Type.INT96));
    }

    private static MemoryFile fixed(byte[] value) throws IOException {
        return ours("v fixed(" + value.length + ")", value);
    }

    private static MemoryFile ours(String column, Object value) throws IOException {
        Schema schema = Schemas.parse(column);
        Record row = GenericRecord.create(schema);
        row.set(0, value);
        Map<String, String> plain = Map.of("write.parquet.compression-codec", "uncompressed");
        try (Sample sample = Sample.of(schema, List.of(row), plain, new Random(1))) {
            return MemoryFile.of(sample.path());
        }
    }

    private MemoryFile duck(String query, String options) throws IOException, SQLException {
        return MemoryFile.of(DuckDb.write(folder.resolve("duck.parquet"), query, options));
    }

    private static FileDecoder decoder(Parquet format, FileInput... files) {
        return format.decoderFor(() -> List.of(files));
    }

    private static List<Object> rows(Parquet format, MemoryFile file) throws IOException {
        FileDecoder decoder = decoder(format, file);
        return rows(decoder, file, 0, decoder.end(file));
    }

    private static List<Object> rows(FileDecoder decoder, MemoryFile file, long from, long to) throws IOException {
        List<Object> rows = new ArrayList<>();
        try (FileDecoder.Cursor cursor = decoder.open(file, from, to)) {
            for (long next = from; next < to; ) {
                next = cursor.next();
                IntStream.range(0, cursor.offsets().size())
                        .forEach(row -> rows.add(RandomTables.comparable(cursor.columns().stream()
                                .map(column -> JavaValues.get(column, row))
                                .toList())));
            }
        }
        return rows;
    }
}
