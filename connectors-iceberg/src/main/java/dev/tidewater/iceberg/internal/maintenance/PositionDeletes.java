package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.iceberg.internal.write.PositionDeleteFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.function.LongConsumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;

/** Writes the deleted positions of one data file. */
final class PositionDeletes {
    private PositionDeletes() {}

    /** A deletion vector where the table has row lineage, as both came with format version 3. */
    static DeleteFile write(Layout layout, FileIO io, PartitionSpec spec, DataFile file, BitSet positions) {
        OutputFile output = io.newOutputFile(
                layout.newLocation(spec, file, layout.hasLineage() ? "-deletes.puffin" : "-deletes.parquet"));
        if (layout.hasLineage()) {
            return vector(output, spec, file, positions);
        }
        try (PositionDeleteFiles parquet = new PositionDeleteFiles(layout.deletes())) {
            return parquet.write(output, spec, file, positions);
        }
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
}
