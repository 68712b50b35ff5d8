package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.column.LongColumn;
import dev.tidewater.parquet.ParquetFile;
import dev.tidewater.parquet.ParquetOptions;
import dev.tidewater.parquet.ParquetWriter;
import dev.tidewater.parquet.ParquetWriterFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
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
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** Writes all deleted rows of each data file, old and new: to a file of its own on version 2, and to a vector on 3. */
final class DeleteWriter {
    private static final Schema POSITIONS =
            new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);
    private static final int BATCH_ROWS = 4096;

    private DeleteWriter() {}

    static void write(List<LiveFile> files, TableView view, Consumer<DeleteFile> written) {
        if (files.isEmpty()) {
            return;
        }
        if (view.metadata().formatVersion() > 2) {
            writeVectors(files, view).forEach(written);
            return;
        }
        // Older readers tell which data file the deletes are for by the path's bounds, so those must be whole.
        MetricsConfig metrics = MetricsConfig.from(
                Map.of(TableProperties.DEFAULT_WRITE_METRICS_MODE, "full"), POSITIONS, SortOrder.unsorted());
        try (ParquetWriterFactory parquet = new ParquetWriterFactory(POSITIONS, options(view), metrics)) {
            files.forEach(file -> written.accept(writePositions(file, parquet, view)));
        }
    }

    private static ParquetOptions options(TableView view) {
        Map<String, String> table = view.metadata().properties();
        Map<String, String> properties = new HashMap<>();
        String codec = table.getOrDefault(
                TableProperties.DELETE_PARQUET_COMPRESSION, table.get(TableProperties.PARQUET_COMPRESSION));
        if (codec != null) {
            properties.put(TableProperties.PARQUET_COMPRESSION, codec);
        }
        properties.put("write.parquet.dict-encoding-enabled.column." + MetadataColumns.DELETE_FILE_POS.name(), "false");
        return ParquetOptions.fromTableProperties(properties);
    }

    private static DeleteFile writePositions(LiveFile file, ParquetWriterFactory parquet, TableView view) {
        String location = view.table().locationProvider().newDataLocation(UUID.randomUUID() + "-deletes.parquet");
        LongColumn positions = new LongColumn();
        ParquetWriter writer = parquet.create(view.table().io().newOutputFile(location), file.file.location());
        ParquetFile finished;
        try {
            BitSet deleted = file.deleted();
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
        PartitionSpec spec = view.metadata().spec(file.file.specId());
        return FileMetadata.deleteFileBuilder(spec)
                .ofPositionDeletes()
                .withPath(location)
                .withFormat(FileFormat.PARQUET)
                .withPartition(file.file.partition())
                .withFileSizeInBytes(finished.length())
                .withMetrics(finished.metrics())
                .withSplitOffsets(finished.splitOffsets())
                .withReferencedDataFile(file.file.location())
                .build();
    }

    private static List<DeleteFile> writeVectors(List<LiveFile> files, TableView view) {
        OutputFileFactory names = OutputFileFactory.builderFor(view.table(), 0, 0)
                .format(FileFormat.PUFFIN)
                .build();
        List<DeleteFile> written = new ArrayList<>();
        // A file for each: Iceberg's expiry deletes the file of a replaced vector, even if others in it live on.
        for (LiveFile file : files) {
            DVFileWriter vector = new BaseDVFileWriter(names, location -> null);
            try (vector) {
                PartitionSpec spec = view.metadata().spec(file.file.specId());
                vector.delete(file.file.location(), file.vector(), spec, file.file.partition());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            written.addAll(vector.result().deleteFiles());
        }
        return written;
    }
}
