package dev.tidewater.parquet;

import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.spi.ColumnPicker;
import dev.tidewater.spi.FileEncoder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Writes Parquet files that belong to no table, with the defaults of a table's. */
final class ParquetEncoder implements FileEncoder {
    private final ParquetWriterFactory writers;
    private final List<Types.NestedField> fields;
    private final List<ColumnPicker> pickers;

    ParquetEncoder(Schema written, Schema input) {
        fields = written.columns();
        pickers = fields.stream()
                .map(field -> new ColumnPicker(input, field.name(), field.type(), "The format"))
                .toList();
        writers = new ParquetWriterFactory(
                TypeUtil.assignIncreasingFreshIds(written),
                ParquetOptions.fromTableProperties(Map.of()),
                MetricsConfig.getDefault());
    }

    @Override
    public String extension() {
        return ".parquet";
    }

    @Override
    public boolean compressesItself() {
        return true;
    }

    @Override
    public Content begin(OutputStream out) {
        LentStream stream = new LentStream(out);
        ParquetWriter writer = writers.create(stream);
        return new Content() {
            @Override
            public void write(Batch batch, long memoryLimit) {
                writer.write(pick(batch), 0, batch.size());
                if (writer.retainedBytes() > memoryLimit) {
                    writer.flushRowGroup();
                }
            }

            @Override
            public long pendingBytes() {
                return writer.estimatedLength() - stream.getPos();
            }

            @Override
            public void finish() {
                writer.finish();
            }
        };
    }

    @Override
    public void close() {
        writers.close();
    }

    private List<Column> pick(Batch batch) {
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            Column column = pickers.get(i).pick(batch);
            boolean breaksSchema = fields.get(i).isRequired() && column.nullCount() > 0;
            for (int row = 0; breaksSchema && row < column.size(); row++) {
                if (column.isNull(row)) {
                    throw batch.badRecord(
                            row, "field '" + fields.get(i).name() + "' is null, and is declared not null");
                }
            }
            columns.add(column);
        }
        return columns;
    }

    /** The caller's stream as the file that a writer wants. Closing it leaves that stream open. */
    private static final class LentStream extends PositionOutputStream implements OutputFile {
        private final OutputStream out;
        private long position;

        LentStream(OutputStream out) {
            this.out = out;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int from, int length) throws IOException {
            out.write(bytes, from, length);
            position += length;
        }

        @Override
        public PositionOutputStream create() {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            return this;
        }

        @Override
        public String location() {
            return "a Parquet file";
        }

        @Override
        public InputFile toInputFile() {
            throw new UnsupportedOperationException("A stream cannot be read back");
        }
    }
}
