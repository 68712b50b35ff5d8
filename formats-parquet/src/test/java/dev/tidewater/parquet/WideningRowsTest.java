package dev.tidewater.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Files;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Narrow rows let batches grow, and then come rows of which a full batch fits in no heap's allowance, nor in an array. */
class WideningRowsTest {
    private static final Schema SCHEMA = Schemas.parse("n long, payload binary");
    private static final int NARROW_ROWS = 1200;
    private static final int ROWS = 9400;
    private static final int WIDE_BYTES = 270_000;

    private static MemoryFile file;

    @BeforeAll
    static void write(@TempDir Path directory) throws IOException {
        Path path = directory.resolve("widening.parquet");
        List<Column> columns = Columns.of(SCHEMA.asStruct());
        byte[] payload = new byte[WIDE_BYTES];
        try (ParquetWriterFactory factory = Sample.factory(SCHEMA, Map.of("write.metadata.metrics.default", "none"))) {
            ParquetWriter writer = factory.create(Files.localOutput(path.toFile()));
            for (int row = 0; row < ROWS; row++) {
                Columns.truncate(columns, 0);
                ((LongColumn) columns.get(0)).append(row);
                ((BytesColumn) columns.get(1)).append(payload, 0, widthOf(row));
                writer.write(columns, 0, 1);
            }
            assertThat(writer.finish().splitOffsets()).as("row groups").hasSize(1);
        }
        file = MemoryFile.of(path);
    }

    @Test
    void aScanReadsEachRowOnce() {
        ParquetScan scan = ParquetScan.open(file, SCHEMA.columns(), new ParquetScan.Range(0, Long.MAX_VALUE, 0))
                .orElseThrow();
        long read = 0;
        for (int rows = scan.next(); rows > 0; rows = scan.next()) {
            assertThat(scan.firstRow()).isEqualTo(read);
            assertRows(scan.columns(), read, rows);
            read += rows;
        }
        assertThat(read).isEqualTo(ROWS);
    }

    @Test
    void theFileFormatReadsEachRowOnce() throws IOException {
        try (FileDecoder.Cursor cursor =
                Parquet.files().decoderFor(() -> List.of(file)).open(file, 0, ROWS)) {
            for (long read = 0; read < ROWS; ) {
                long next = cursor.next();
                assertRows(cursor.columns(), read, (int) (next - read));
                read = next;
            }
        }
    }

    private static void assertRows(List<Column> columns, long first, int rows) {
        assertThat(columns).allMatch(column -> column.size() == rows);
        BytesColumn payloads = (BytesColumn) columns.get(1);
        for (int row = 0; row < rows; row++) {
            assertThat(((LongColumn) columns.get(0)).get(row)).isEqualTo(first + row);
            assertThat(payloads.end(row) - payloads.start(row)).isEqualTo(widthOf(first + row));
        }
    }

    private static int widthOf(long row) {
        return row < NARROW_ROWS ? 1 : WIDE_BYTES;
    }
}
