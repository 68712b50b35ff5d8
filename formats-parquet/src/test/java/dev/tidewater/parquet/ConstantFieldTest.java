package dev.tidewater.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.column.LongColumn;
import dev.tidewater.value.Schemas;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.Files;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConstantFieldTest {
    @Test
    void aConstantFirstFieldIsInEveryRowOfEveryPageAndRowGroup(@TempDir Path directory) throws SQLException {
        Schema schema = Schemas.parse("path string not null, pos long not null");
        LongColumn positions = new LongColumn();
        LongStream.range(0, 1000).forEach(positions::append);
        Path file = directory.resolve("deletes.parquet");
        ParquetFile written;
        try (ParquetWriterFactory factory = Sample.factory(schema, Map.of("write.parquet.page-row-limit", "100"))) {
            ParquetWriter writer = factory.create(Files.localOutput(file.toFile()), "a/é");
            writer.write(List.of(positions), 0, 30);
            writer.write(List.of(positions), 30, 400);
            writer.flushRowGroup();
            writer.write(List.of(positions), 400, 777);
            written = writer.finish();
        }

        assertThat(DuckDb.select("pos", file, "path = 'a/é'"))
                .isEqualTo(LongStream.range(0, 777).boxed().toList());
        assertThat(written.metrics().valueCounts()).containsEntry(1, 777L);
        assertThat(written.metrics().lowerBounds()).containsEntry(1, ByteBuffer.wrap("a/é".getBytes(UTF_8)));
        assertThat(written.metrics().upperBounds()).containsEntry(1, ByteBuffer.wrap("a/é".getBytes(UTF_8)));
    }

    @Test
    void onlyARequiredStringCanBeConstant() {
        LongColumn positions = new LongColumn();
        positions.append(0);
        try (ParquetWriterFactory factory = Sample.factory(Schemas.parse("path string, pos long"), Map.of())) {
            ParquetWriter writer = factory.create(new Disk(Long.MAX_VALUE), "a");

            assertThatThrownBy(() -> writer.write(List.of(positions), 0, 1))
                    .hasMessageContaining("'path' is not a required string");
        }
    }
}
