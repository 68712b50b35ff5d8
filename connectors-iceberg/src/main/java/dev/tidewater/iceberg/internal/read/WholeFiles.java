package dev.tidewater.iceberg.internal.read;

import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import dev.tidewater.iceberg.internal.catalog.CatalogSettings;
import dev.tidewater.parquet.ParquetScan;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;

/** Reads whole data files with their deletes applied, in any process, for those who rewrite them. */
public final class WholeFiles implements Serializable {
    private static final long serialVersionUID = 1L;

    private final TableName name;
    private final FileAccess access;

    /** Takes the rows of a file a batch at a time. The columns are lent. */
    public interface Batches {
        void accept(List<Column> columns, LongColumn positions);
    }

    /** For these files of a table. */
    public WholeFiles(Table table, CatalogSettings catalog, List<String> name, List<FileScanTask> files) {
        this.name = new TableName(catalog, name);
        this.access = new FileAccess(table, this.name, files);
    }

    /** A loader that keeps the delete files that apply to many data files. */
    public static DeleteLoader deleteLoader(FileIO io) {
        return new Deletes.CachingLoader(io);
    }

    public Reader open(Schema schema) {
        return new Reader(schema);
    }

    /** An open connection to the table's storage. */
    public final class Reader implements AutoCloseable {
        private final FileIO io = access.openIo();
        private final DataFileOpener opener;

        private Reader(Schema schema) {
            opener = new DataFileOpener(name, schema, io);
        }

        public FileIO io() {
            return io;
        }

        public void read(FileScanTask file, Batches batches) {
            LongColumn positions = new LongColumn();
            try (Rows rows =
                    opener.open(new FileSplit.Piece(file, 0, file.file().fileSizeInBytes()), access, 0)) {
                for (List<Column> columns = rows.next(positions); columns != null; columns = rows.next(positions)) {
                    batches.accept(columns, positions);
                    positions.clear();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        /** Scans a Parquet file that the caller wrote with these fields. */
        public ParquetScan scan(InputFile file, Schema schema) {
            long size = file.getLength();
            return ParquetScan.open(
                            new TableFile(file, size, name), schema.columns(), new ParquetScan.Range(0, size, 0))
                    .orElseThrow();
        }

        @Override
        public void close() {
            opener.close();
        }
    }
}
