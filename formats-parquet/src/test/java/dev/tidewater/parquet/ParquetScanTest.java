package dev.tidewater.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.PipelineException;
import dev.tidewater.column.JavaValues;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class ParquetScanTest {
    private static final ParquetScan.Range ALL = new ParquetScan.Range(0, Long.MAX_VALUE, 0);

    @Property(tries = 40, seed = "4")
    void readsWhatEitherWriterWroteFromAnyRow(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        try (Sample ours = Sample.random(seed, 1);
                Sample theirs = ours.writtenByIceberg()) {
            for (Sample sample : List.of(ours, theirs)) {
                int first =
                        random.nextBoolean() ? 0 : random.nextInt(sample.rows().size());
                for (Types.NestedField field : sample.schema().columns()) {
                    Optional<ParquetScan> scan = open(sample, field, new ParquetScan.Range(0, Long.MAX_VALUE, first));
                    if (scan.isEmpty()) {
                        // A name with a space or an accent is spelled otherwise in the file.
                        assertThat(field.type().isNestedType()).isTrue();
                        assertThat(field.type().toString()).containsPattern("( x|-é|\\.y): ");
                        continue;
                    }
                    List<Object> written = sample.valuesOf(field.fieldId());
                    assertThat(RandomTables.comparable(values(scan.get(), first)))
                            .as("%s", field)
                            .isEqualTo(RandomTables.comparable(written.subList(first, written.size())));
                }
            }
        }
    }

    @Test
    void aRangeOfBytesHoldsTheRowsThatIcebergFindsInIt() throws IOException {
        Schema schema = Schemas.parse("n long");
        List<Record> rows = LongStream.range(0, 3000)
                .mapToObj(n -> GenericRecord.create(schema).copy("n", n))
                .toList();
        try (Sample sample =
                Sample.of(schema, rows, Map.of("write.parquet.row-group-size-bytes", "1"), new Random(3))) {
            long size = Files.size(sample.path());
            assertThat(Footers.of(sample).row_groups).hasSizeGreaterThan(2);
            for (int part = 0; part < 7; part++) {
                ParquetScan.Range range = new ParquetScan.Range(size * part / 7, size / 7, 0);
                List<Object> expected = new ArrayList<>();
                try (CloseableIterable<Record> reader = org.apache.iceberg.parquet.Parquet.read(
                                org.apache.iceberg.Files.localInput(
                                        sample.path().toFile()))
                        .project(schema)
                        .split(range.start(), range.length())
                        .createReaderFunc(type -> GenericParquetReaders.buildReader(schema, type))
                        .build()) {
                    reader.forEach(row -> expected.add(row.get(0)));
                }

                ParquetScan scan = open(sample, schema.columns().get(0), range).orElseThrow();
                assertThat(values(scan, expected.isEmpty() ? 0 : (Long) expected.get(0)))
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void findsAFieldByItsIdAndLeavesAChangedStructToOthers() throws IOException {
        Schema schema = Schemas.parse("a int, s struct<x int, y int>");
        List<Record> rows = List.of(GenericRecord.create(schema).copy("a", 7));
        try (Sample sample = Sample.of(schema, rows, Map.of(), new Random(1))) {
            int id = schema.findField("a").fieldId();
            Types.NestedField renamedAndWidened = Types.NestedField.optional(id, "s", Types.LongType.get());
            Types.NestedField addedAgain = Types.NestedField.optional(99, "a", Types.IntegerType.get());

            assertThat(values(open(sample, renamedAndWidened, ALL).orElseThrow(), 0))
                    .containsExactly(7L);
            assertThat(open(sample, addedAgain, ALL).orElseThrow().fields()).isEmpty();
            assertThat(open(sample, schema.findField("s"), ALL)).isPresent();
            assertThat(open(sample, schema.select("s.y").findField("s"), ALL)).isEmpty();
        }
    }

    @Test
    void aDamagedStringIsRefused() throws IOException {
        Schema schema = Schemas.parse("s string");
        List<Record> rows = List.of(GenericRecord.create(schema).copy("s", "marker"));
        Map<String, String> plain =
                Map.of("write.parquet.compression-codec", "uncompressed", "write.parquet.dict-size-bytes", "1");
        try (Sample sample = Sample.of(schema, rows, plain, new Random(1))) {
            byte[] bytes = Files.readAllBytes(sample.path());
            bytes[new String(bytes, java.nio.charset.StandardCharsets.ISO_8859_1).indexOf("marker")] = (byte) 0xFF;
            ParquetScan scan = ParquetScan.open(new MemoryFile(bytes), schema.columns(), ALL)
                    .orElseThrow();

            assertThatThrownBy(scan::next)
                    .isInstanceOf(PipelineException.class)
                    .hasMessageStartingWith("Cannot read sample");
        }
    }

    private static Optional<ParquetScan> open(Sample sample, Types.NestedField field, ParquetScan.Range range)
            throws IOException {
        return ParquetScan.open(MemoryFile.of(sample.path()), List.of(field), range);
    }

    private static List<Object> values(ParquetScan scan, long firstRow) {
        List<Object> values = new ArrayList<>();
        for (int rows = scan.next(); rows > 0; rows = scan.next()) {
            assertThat(scan.firstRow()).isEqualTo(firstRow + values.size());
            for (int row = 0; row < rows; row++) {
                values.add(JavaValues.get(scan.columns().get(0), row));
            }
        }
        return values;
    }
}
