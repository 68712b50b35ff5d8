package dev.tidewater.iceberg.internal.read;

import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.FileScanTask;

/** Pieces of data files, one after another. A row's offset is its piece's first offset plus its position in the file. */
record FileSplit(String id, List<Piece> pieces, FileAccess access) implements TableSplit {
    @Override
    public String toString() {
        return id;
    }

    /**
     * The row groups, stripes or blocks of a file that belong to a range of its bytes. Which rows those are is not known
     * until the file is opened, so each piece has offsets for the whole file.
     */
    record Piece(FileScanTask task, long start, long length) implements Serializable {
        // Some tools have registered Avro files without counting their rows.
        private static final long UNCOUNTED = 1L << 36;

        long offsets() {
            long rows = task.file().recordCount();
            return rows < 0 ? UNCOUNTED : rows;
        }
    }
}
