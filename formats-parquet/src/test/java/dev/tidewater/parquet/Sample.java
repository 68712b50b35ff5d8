package dev.tidewater.parquet;

import dev.tidewater.column.Column;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.Files;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Rows that were written to a temporary file, which closing deletes. */
record Sample(Schema schema, List<Record> rows, Map<String, String> properties, Path path, ParquetFile file)
        implements AutoCloseable {
    static final List<String> CODECS = List.of("zstd", "snappy", "gzip", "lz4_raw", "uncompressed");

    /** A random table with random properties, written in random slices. */
    static Sample random(long seed, int maxDepth) throws IOException {
        RandomTables tables = new RandomTables(seed);
        Random random = new Random(~seed * 31);
        Schema schema = tables.schema(maxDepth);
        List<Record> rows = tables.rows(schema, 1 + random.nextInt(pick(random, List.of(10, 300, 900))));
        Map<String, String> properties = new HashMap<>();
        properties.put("write.parquet.compression-codec", pick(random, CODECS));
        properties.put("write.parquet.page-size-bytes", pick(random, List.of("1", "200", "3000", "1048576")));
        properties.put("write.parquet.page-row-limit", pick(random, List.of("7", "50", "20000")));
        properties.put("write.parquet.dict-size-bytes", pick(random, List.of("40", "400", "2097152")));
        properties.put("write.parquet.row-group-size-bytes", pick(random, List.of("1", "20000", "134217728")));
        properties.put("write.parquet.bloom-filter-max-bytes", "2048");
        properties.put("write.parquet.bloom-filter-adaptive-enabled", String.valueOf(random.nextBoolean()));
        properties.put(
                "write.metadata.metrics.default",
                pick(random, List.of("truncate(16)", "truncate(16)", "truncate(2)", "full", "full", "counts", "none")));
        for (String name : TypeUtil.indexNameById(schema.asStruct()).values()) {
            if (schema.findType(name).isNestedType()) {
                continue;
            }
            properties.put("write.parquet.bloom-filter-enabled.column." + name, String.valueOf(random.nextBoolean()));
            properties.put("write.parquet.stats-enabled.column." + name, String.valueOf(random.nextInt(12) > 0));
            properties.put("write.parquet.dict-encoding-enabled.column." + name, String.valueOf(random.nextInt(8) > 0));
        }
        return of(schema, rows, properties, random);
    }

    static Sample of(Schema schema, List<Record> rows, Map<String, String> properties, Random random)
            throws IOException {
        Path path = java.nio.file.Files.createTempDirectory("parquet").resolve("ours.parquet");
        try (ParquetWriterFactory factory = factory(schema, properties)) {
            ParquetWriter writer = factory.create(Files.localOutput(path.toFile()));
            for (int start = 0; start < rows.size(); ) {
                int end = Math.min(rows.size(), start + 1 + random.nextInt(rows.size()));
                List<Column> columns = RandomTables.columns(schema, rows.subList(start, end));
                int cut = random.nextInt(end - start + 1);
                writer.write(columns, 0, cut);
                writer.write(columns, cut, end - start);
                start = end;
            }
            return new Sample(schema, rows, properties, path, writer.finish());
        }
    }

    static ParquetWriterFactory factory(Schema schema, Map<String, String> properties) {
        return new ParquetWriterFactory(
                schema, ParquetOptions.fromTableProperties(properties), MetricsConfig.from(properties, schema, null));
    }

    /** The rows of those row groups that Iceberg's reader cannot rule out. */
    List<Record> readWithIceberg(Expression filter) throws IOException {
        try (CloseableIterable<Record> reader = Parquet.read(Files.localInput(path.toFile()))
                .project(schema)
                .filter(filter)
                .createReaderFunc(type -> GenericParquetReaders.buildReader(schema, type))
                .build()) {
            List<Record> read = new ArrayList<>();
            reader.forEach(read::add);
            return read;
        }
    }

    /** Each row's value of a field that is in no list or map. */
    List<Object> valuesOf(int id) {
        return valuesOf(id, TypeUtil.indexParents(schema.asStruct()));
    }

    private List<Object> valuesOf(int id, Map<Integer, Integer> parents) {
        List<?> structs = parents.containsKey(id) ? valuesOf(parents.get(id), parents) : rows;
        String name = schema.findField(id).name();
        return structs.stream()
                .map(struct -> struct == null ? null : ((Record) struct).getField(name))
                .toList();
    }

    String nameInFile(Types.NestedField field) throws IOException {
        return Footers.of(this).schema.stream()
                .filter(element -> element.field_id == field.fieldId())
                .findFirst()
                .orElseThrow()
                .name;
    }

    /** The same rows from Iceberg's own writer, as one uncompressed row group. */
    Sample writtenByIceberg() throws IOException {
        Path other = java.nio.file.Files.createTempDirectory("parquet").resolve("iceberg.parquet");
        FileAppender<Record> appender = Parquet.write(Files.localOutput(other.toFile()))
                .schema(schema)
                .setAll(properties)
                .set("write.parquet.compression-codec", "uncompressed")
                .set("write.parquet.row-group-size-bytes", "134217728")
                .set("write.parquet.dict-size-bytes", "65536")
                .set("write.parquet.page-size-bytes", "65536")
                .metricsConfig(MetricsConfig.from(properties, schema, null))
                .createWriterFunc(GenericParquetWriter::create)
                .build();
        try (appender) {
            appender.addAll(rows);
        }
        return new Sample(
                schema,
                rows,
                properties,
                other,
                new ParquetFile(appender.length(), appender.metrics(), appender.splitOffsets()));
    }

    @Override
    public void close() throws IOException {
        java.nio.file.Files.delete(path);
        java.nio.file.Files.delete(path.getParent());
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
