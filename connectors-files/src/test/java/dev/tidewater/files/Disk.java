package dev.tidewater.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.parquet.ParquetOptions;
import dev.tidewater.parquet.ParquetWriter;
import dev.tidewater.parquet.ParquetWriterFactory;
import dev.tidewater.value.Schemas;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;

/** Writes the files that tests read. */
final class Disk {
    private Disk() {}

    /** Writes text, compressed as the name says. */
    static Path write(Path file, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        String name = file.toString();
        return write(file, name.endsWith(".gz") ? gzip(bytes) : name.endsWith(".zst") ? Zstd.compress(bytes) : bytes);
    }

    static Path write(Path file, byte[] bytes) {
        try {
            Files.createDirectories(file.getParent());
            return Files.write(file, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a Parquet file with one column, {@code word}, in row groups of fifty. */
    static void writeParquet(Path file, List<String> words) {
        Schema schema = Schemas.parse("word string");
        List<Column> columns = Columns.of(schema.asStruct());
        words.forEach(word -> JavaValues.append(columns.get(0), word));
        try (ParquetWriterFactory factory = new ParquetWriterFactory(
                schema, ParquetOptions.fromTableProperties(Map.of()), MetricsConfig.getDefault())) {
            ParquetWriter writer = factory.create(org.apache.iceberg.Files.localOutput(file.toFile()));
            for (int row = 0; row < words.size(); row += 50) {
                writer.write(columns, row, Math.min(words.size(), row + 50));
                writer.flushRowGroup();
            }
            writer.finish();
        }
    }

    static Path setModified(Path file, long epochSecond) {
        try {
            return Files.setLastModifiedTime(file, FileTime.from(Instant.ofEpochSecond(epochSecond)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] gzip(byte[] bytes) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream output = new GZIPOutputStream(packed)) {
            output.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }
}
