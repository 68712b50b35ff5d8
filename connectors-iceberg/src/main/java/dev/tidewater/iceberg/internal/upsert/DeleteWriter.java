package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.iceberg.internal.write.PositionDeleteFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** Writes all deleted rows of each data file, old and new: to a file of its own on version 2, and to a vector on 3. */
final class DeleteWriter {
    private DeleteWriter() {}

    static void write(List<LiveFile> files, TableView view, Consumer<DeleteFile> written) {
        if (files.isEmpty()) {
            return;
        }
        if (view.metadata().formatVersion() > 2) {
            writeVectors(files, view).forEach(written);
            return;
        }
        try (PositionDeleteFiles parquet = new PositionDeleteFiles(
                PositionDeleteFiles.options(view.metadata().properties()))) {
            for (LiveFile file : files) {
                String location =
                        view.table().locationProvider().newDataLocation(UUID.randomUUID() + "-deletes.parquet");
                PartitionSpec spec = view.metadata().spec(file.file.specId());
                written.accept(
                        parquet.write(view.table().io().newOutputFile(location), spec, file.file, file.deleted()));
            }
        }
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
