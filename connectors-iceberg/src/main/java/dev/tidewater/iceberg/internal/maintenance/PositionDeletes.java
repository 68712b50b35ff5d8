package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.parquet.ParquetFile;
import dev.tidewater.parquet.ParquetOptions;
import dev.tidewater.parquet.ParquetWriter;
import dev.tidewater.parquet.ParquetWriterFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.function.LongConsumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;

/** Writes the deleted positions of one data file. */
final class PositionDeletes {
    private static final int BATCH_ROWS = 4096;
    private static final Schema SCHEMA = new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);

    private PositionDeletes() {}

    /** A deletion vector where the table has row lineage, as both came with format version 3. */
    static DeleteFile write(Layout layout, FileIO io, PartitionSpec spec, DataFile file, BitSet positions) {
        OutputFile output = io.newOutputFile(
                layout.newLocation(spec, file, layout.hasLineage() ? "-deletes.puffin" : "-deletes.parquet"));
        return layout.hasLineage() ? vector(output, spec, file, positions) : parquet(output, spec, file, positions);
    }

    /** Sets a bit for each position of a data file, moved up by the offset. One beyond its end deletes nothing. */
    static LongConsumer marking(BitSet rows, DataFile file, int offset) {
        return position -> {
            if (position < file.recordCount()) {
                rows.set(offset + (int) position);
            }
        };
    }

    @SuppressWarnings("deprecation") // The other constructor needs a whole table, to name the file.
    private static DeleteFile vector(OutputFile output, PartitionSpec spec, DataFile file, BitSet positions) {
        BaseDVFileWriter writer = new BaseDVFileWriter(() -> output, unused -> null);
        try (writer) {
            positions.stream().forEach(position -> writer.delete(file.location(), position, spec, file.partition()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return writer.result().deleteFiles().get(0);
    }

    private static DeleteFile parquet(OutputFile output, PartitionSpec spec, DataFile file, BitSet positions) {
        // Readers find the one data file by its whole path in the bounds.
        MetricsConfig wholePaths = MetricsConfig.from(
                Map.of(TableProperties.DEFAULT_WRITE_METRICS_MODE, "full"), SCHEMA, SortOrder.unsorted());
        int rows = Math.min(BATCH_ROWS, positions.cardinality());
        List<Column> columns = Columns.of(SCHEMA.asStruct());
        for (int row = 0; row < rows; row++) {
            JavaValues.append(columns.get(0), file.location());
        }
        LongColumn batch = (LongColumn) columns.get(1);
        try (ParquetWriterFactory writers =
                new ParquetWriterFactory(SCHEMA, ParquetOptions.fromTableProperties(Map.of()), wholePaths)) {
            ParquetWriter writer = writers.create(output);
            for (PrimitiveIterator.OfInt all = positions.stream().iterator(); all.hasNext(); ) {
                batch.append(all.nextInt());
                if (batch.size() == BATCH_ROWS || !all.hasNext()) {
                    columns.get(0).truncate(batch.size());
                    writer.write(columns, 0, batch.size());
                    batch.clear();
                }
            }
            ParquetFile written = writer.finish();
            return FileMetadata.deleteFileBuilder(spec)
                    .ofPositionDeletes()
                    .withPath(output.location())
                    .withFormat(FileFormat.PARQUET)
                    .withPartition(file.partition())
                    .withReferencedDataFile(file.location())
                    .withMetrics(written.metrics())
                    .withFileSizeInBytes(written.length())
                    .build();
        }
    }
}
