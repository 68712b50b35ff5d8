package dev.tidewater.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tidewater.PipelineException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.Files;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.format.Encoding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetWriterTest {
    private static final Schema TEXT = schema(true, Types.StringType.get());

    @TempDir
    Path directory;

    @Test
    void aFullDictionaryGivesWayToPlainPages() throws IOException {
        List<Record> rows = rows(TEXT, 3000, i -> "value " + (i < 1000 ? i % 5 : i));
        Map<String, String> properties = Map.of(
                "write.parquet.page-row-limit", "100",
                "write.parquet.dict-size-bytes", "5000",
                "write.parquet.bloom-filter-enabled.column.value", "true");
        try (Sample sample = Sample.of(TEXT, rows, properties, new Random(1))) {
            assertThat(Footers.of(sample).row_groups.get(0).columns.get(0).meta_data.encodings)
                    .contains(Encoding.PLAIN_DICTIONARY, Encoding.PLAIN);
            for (String value : List.of("value 3", "value 1001", "value 2999")) {
                assertThat(sample.readWithIceberg(Expressions.equal("value", value)))
                        .isEqualTo(rows);
            }
        }
    }

    @Test
    void aDictionaryThatKeptLosingIsSkippedAndLaterTriedAgain() {
        List<Column> distinct = RandomTables.columns(TEXT, rows(TEXT, 500, i -> "value " + i));
        List<Column> repeated = RandomTables.columns(TEXT, rows(TEXT, 500, i -> "value " + i % 2));
        try (ParquetWriterFactory factory =
                Sample.factory(TEXT, Map.of("write.parquet.compression-codec", "uncompressed"))) {
            List<Long> lengths = new ArrayList<>();
            for (int i = 0; i < 40; i++) {
                ParquetWriter writer = factory.create(new Disk(Long.MAX_VALUE));
                writer.write(i < 20 ? distinct : repeated, 0, 500);
                lengths.add(writer.finish().length());
            }
            assertThat(lengths.get(20)).isGreaterThan(5000);
            assertThat(lengths.get(39)).isLessThan(1000);
        }
    }

    @Test
    void manyDistinctValuesShareOneDictionary() throws Exception {
        Schema schema = schema(false, Types.LongType.get());
        List<Record> rows = rows(schema, 200_000, i -> i % 7 == 0 ? null : (Object) (i / 2 * 7919L));
        try (Sample sample = Sample.of(schema, rows, Map.of(), new Random(1))) {
            assertThat(Footers.of(sample).row_groups.get(0).columns.get(0).meta_data.encodings)
                    .doesNotContain(Encoding.PLAIN);
            assertThat(sample.readWithIceberg(Expressions.alwaysTrue())).isEqualTo(rows);
            assertThat(DuckDb.select("value", sample.path(), "true")).isEqualTo(sample.valuesOf(1));
        }
    }

    @Test
    void valuesFarLargerThanAPageAreKeptWholeAndOutOfTheFooter() throws Exception {
        List<Record> rows = rows(TEXT, 5, i -> i % 2 == 0 ? "small" : ("é" + i).repeat(3_000_000));
        try (Sample sample = Sample.of(TEXT, rows, Map.of(), new Random(1))) {
            assertThat(sample.readWithIceberg(Expressions.alwaysTrue()).equals(rows))
                    .isTrue();
            assertThat(DuckDb.select("value", sample.path(), "true").equals(sample.valuesOf(1)))
                    .isTrue();
            assertThat(sample.file().length()).isLessThan(10_000);
        }
    }

    @Test
    void listsNestDeeply() throws IOException {
        Type type = Types.IntegerType.get();
        Object value = 7;
        List<Object> values = new ArrayList<>();
        for (int depth = 0; depth < 100; depth++) {
            type = Types.ListType.ofOptional(depth + 2, type);
            value = Arrays.asList(null, value);
        }
        values.add(value);
        values.add(List.of(List.of()));
        Schema schema = schema(false, type);
        List<Record> rows = rows(schema, 2, values::get);
        try (Sample sample = Sample.of(schema, rows, Map.of(), new Random(1))) {
            assertThat(sample.readWithIceberg(Expressions.alwaysTrue())).isEqualTo(rows);
        }
    }

    @Test
    void aFileWithoutRowsIsValid() throws Exception {
        try (Sample sample = Sample.of(TEXT, List.of(), Map.of(), new Random(1))) {
            assertThat(sample.readWithIceberg(Expressions.alwaysTrue())).isEmpty();
            assertThat(DuckDb.select("value", sample.path(), "true")).isEmpty();
            assertThat(sample.file().metrics().recordCount()).isZero();
        }
    }

    @Test
    void holdsLittleAndOpensNothingUntilARowGroupIsFlushed() {
        Disk disk = new Disk(Long.MAX_VALUE);
        List<Column> columns = uuids(50_000);
        try (ParquetWriterFactory factory = Sample.factory(TEXT, Map.of())) {
            ParquetWriter writer = factory.create(disk);
            writer.write(columns, 0, 10);
            assertThat(writer.retainedBytes()).isBetween(400L, 4000L);
            writer.write(columns, 10, 50_000);
            assertThat(writer.retainedBytes()).isGreaterThan(50_000 * 16);
            assertThat(disk.opened).isFalse();
            long estimate = writer.estimatedLength();
            writer.flushRowGroup();
            assertThat(writer.retainedBytes()).isLessThan(4000);
            assertThat(writer.finish().length()).isEqualTo(disk.position).isCloseTo(estimate, withinPercentage(5));
            assertThat(disk.closed).isTrue();
        }
    }

    @Test
    void rowGroupsEndNearTheirSize() {
        try (ParquetWriterFactory factory =
                Sample.factory(TEXT, Map.of("write.parquet.row-group-size-bytes", "100000"))) {
            ParquetWriter writer = factory.create(new Disk(Long.MAX_VALUE));
            writer.write(uuids(30_000), 0, 30_000);
            List<Long> offsets = writer.finish().splitOffsets();
            assertThat(offsets).hasSizeGreaterThan(4);
            for (int i = 1; i < offsets.size(); i++) {
                assertThat(offsets.get(i) - offsets.get(i - 1)).isCloseTo(100_000L, withinPercentage(10));
            }
        }
    }

    @Test
    void aFaultInIoFailsOnlyThatWriterAndForGood() throws IOException {
        Disk full = new Disk(100);
        List<Record> rows = rows(TEXT, 100, i -> "value " + i);
        List<Column> columns = RandomTables.columns(TEXT, rows);
        try (ParquetWriterFactory factory = Sample.factory(TEXT, Map.of())) {
            Path path = directory.resolve("healthy.parquet");
            ParquetWriter healthy = factory.create(Files.localOutput(path.toFile()));
            ParquetWriter failing = factory.create(full);
            healthy.write(columns, 0, 50);
            healthy.flushRowGroup();
            failing.write(columns, 0, 100);
            assertThatThrownBy(failing::flushRowGroup)
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining("disk is full");
            assertThat(full.closed).isTrue();
            assertThatThrownBy(() -> failing.write(columns, 0, 1)).isInstanceOf(UncheckedIOException.class);
            assertThatThrownBy(failing::finish).isInstanceOf(UncheckedIOException.class);
            healthy.write(columns, 50, 100);
            Sample sample = new Sample(TEXT, rows, Map.of(), path, healthy.finish());
            assertThat(sample.readWithIceberg(Expressions.alwaysTrue())).isEqualTo(rows);
        }
    }

    @Test
    void anAbortedWriterClosesItsStreamAndCannotFinish() {
        Disk disk = new Disk(Long.MAX_VALUE);
        try (ParquetWriterFactory factory = Sample.factory(TEXT, Map.of())) {
            ParquetWriter writer = factory.create(disk);
            writer.write(uuids(5), 0, 5);
            writer.flushRowGroup();
            writer.abort();
            assertThat(disk.closed).isTrue();
            assertThatThrownBy(writer::finish).isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void refusesValuesThatTheSchemaDoesNotAllow() {
        Types.StructType struct = Types.StructType.of(NestedField.required(2, "inner", Types.IntegerType.get()));
        Schema list = schema(false, Types.ListType.ofRequired(2, Types.IntegerType.get()));
        Schema fixed = schema(false, Types.FixedType.ofLength(4));
        assertRefused(TEXT, TEXT, null, "Required field 'value'");
        assertRefused(schema(false, struct), schema(false, struct), GenericRecord.create(struct), "'value.inner'");
        assertRefused(list, list, Arrays.asList(1, null), "'value.element'");
        BytesColumn tooShort = (BytesColumn) Column.of(Types.FixedType.ofLength(4));
        tooShort.append(new byte[3], 0, 3);
        assertRefused(fixed, List.of(tooShort), "not a fixed[4]");
        assertRefused(TEXT, schema(true, Types.LongType.get()), 1L, "of type long, not string");
        assertRefused(list, TEXT, "text", "is missing");
    }

    private static void assertRefused(Schema schema, Schema given, Object value, String message) {
        assertRefused(schema, RandomTables.columns(given, rows(given, 1, i -> value)), message);
    }

    private static void assertRefused(Schema schema, List<Column> columns, String message) {
        Disk disk = new Disk(Long.MAX_VALUE);
        try (ParquetWriterFactory factory = Sample.factory(schema, Map.of())) {
            ParquetWriter writer = factory.create(disk);
            assertThatThrownBy(() -> writer.write(columns, 0, 1))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining(message);
            assertThatThrownBy(writer::finish).hasMessageContaining(message);
            assertThat(disk.opened).isFalse();
        }
    }

    @Test
    void refusesColumnsThatItCannotStore() {
        for (Type type : List.of(Types.StructType.of(), Types.VariantType.get())) {
            assertThatThrownBy(() -> Sample.factory(schema(false, type), Map.of()))
                    .isInstanceOf(PipelineException.class)
                    .hasMessageContaining("Column 'value'");
        }
    }

    @Test
    void writesWithoutHadoop() throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.isEmpty() && !new File(entry).getName().startsWith("hadoop")) {
                classPath.add(new File(entry).toURI().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThatThrownBy(() -> loader.loadClass("org.apache.hadoop.conf.Configuration"))
                    .isInstanceOf(ClassNotFoundException.class);
            Object job = loader.loadClass(WriteEveryCodec.class.getName())
                    .getConstructor()
                    .newInstance();
            assertThat(((Callable<?>) job).call()).isEqualTo(Sample.CODECS.size() * 100L);
        }
    }

    /** Returns the number of rows that it wrote. */
    public static final class WriteEveryCodec implements Callable<Long> {
        @Override
        public Long call() throws IOException {
            long written = 0;
            for (String codec : Sample.CODECS) {
                RandomTables tables = new RandomTables(codec.hashCode());
                Schema schema = tables.schema(2);
                Map<String, String> properties = Map.of(
                        "write.parquet.compression-codec",
                        codec,
                        "write.parquet.bloom-filter-enabled.column.id",
                        "true");
                try (Sample sample = Sample.of(schema, tables.rows(schema, 100), properties, new Random(1))) {
                    written += sample.file().metrics().recordCount();
                }
            }
            return written;
        }
    }

    private static Schema schema(boolean required, Type type) {
        return new Schema(required ? NestedField.required(1, "value", type) : NestedField.optional(1, "value", type));
    }

    private static List<Record> rows(Schema schema, int count, IntFunction<Object> value) {
        Record template = GenericRecord.create(schema);
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    Record row = template.copy();
                    row.set(0, value.apply(i));
                    return row;
                })
                .toList();
    }

    private static List<Column> uuids(int count) {
        Random random = new Random(1);
        return RandomTables.columns(
                TEXT, rows(TEXT, count, i -> new UUID(random.nextLong(), random.nextLong()).toString()));
    }
}
