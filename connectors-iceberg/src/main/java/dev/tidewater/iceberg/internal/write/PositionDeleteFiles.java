package dev.tidewater.iceberg.internal.write;

import dev.tidewater.column.LongColumn;
import dev.tidewater.parquet.ParquetFile;
import dev.tidewater.parquet.ParquetOptions;
import dev.tidewater.parquet.ParquetWriter;
import dev.tidewater.parquet.ParquetWriterFactory;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
import org.apache.iceberg.io.OutputFile;

/** Writes Parquet files of position deletes, each for one data file. */
public final class PositionDeleteFiles implements AutoCloseable {
    private static final Schema POSITIONS =
            new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);
    private static final int BATCH_ROWS = 4096;

    private final ParquetWriterFactory parquet;

    /** Takes what {@link #options} gave. */
    public PositionDeleteFiles(ParquetOptions options) {
        // Older readers tell which data file the deletes are for by the path's bounds, so those must be whole.
        MetricsConfig metrics = MetricsConfig.from(
                Map.of(TableProperties.DEFAULT_WRITE_METRICS_MODE, "full"), POSITIONS, SortOrder.unsorted());
        parquet = new ParquetWriterFactory(POSITIONS, options, metrics);
    }

    /** How a table with these properties has its delete files encoded. */
    public static ParquetOptions options(Map<String, String> table) {
        Map<String, String> properties = new HashMap<>();
        String codec = table.getOrDefault(
                TableProperties.DELETE_PARQUET_COMPRESSION, table.get(TableProperties.PARQUET_COMPRESSION));
        if (codec != null) {
            properties.put(TableProperties.PARQUET_COMPRESSION, codec);
        }
        properties.put("write.parquet.dict-encoding-enabled.column." + MetadataColumns.DELETE_FILE_POS.name(), "false");
        return ParquetOptions.fromTableProperties(properties);
    }

    public DeleteFile write(OutputFile output, PartitionSpec spec, DataFile file, BitSet deleted) {
        LongColumn positions = new LongColumn();
        ParquetWriter writer = parquet.create(output, file.location());
        ParquetFile finished;
        try {
            int position = deleted.nextSetBit(0);
            while (position >= 0) {
                positions.clear();
                for (; position >= 0 && positions.size() < BATCH_ROWS; position = deleted.nextSetBit(position + 1)) {
                    positions.append(position);
                }
                writer.write(List.of(positions), 0, positions.size());
            }
            finished = writer.finish();
        } catch (RuntimeException e) {
            writer.abort();
            throw e;
        }
        return FileMetadata.deleteFileBuilder(spec)
                .ofPositionDeletes()
                .withPath(output.location())
                .withFormat(FileFormat.PARQUET)
                .withPartition(file.partition())
                .withFileSizeInBytes(finished.length())
                .withMetrics(finished.metrics())
                .withSplitOffsets(finished.splitOffsets())
                .withReferencedDataFile(file.location())
                .build();
    }

    @Override
    public void close() {
        parquet.close();
    }
}
