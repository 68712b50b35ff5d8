package dev.tidewater.parquet.internal.read;

import dev.tidewater.column.Allowance;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/** The heap that the columns of one row group share while it is read. */
final class GroupMemory {
    /** The most that a row may take when decoded. */
    static final long ROW_BYTES = 2L * Allowance.RECORD_BYTES;

    private static final long PAGES_BYTES = 8L * Allowance.RECORD_BYTES;
    private static final long READ_AHEAD_BYTES = 4L * Allowance.RECORD_BYTES;
    private static final int SHORTEST_READ = 1 << 10;

    private final double shareReadAhead;
    private long held;

    GroupMemory(RowGroup group) {
        double stored = group.columns.stream()
                .mapToDouble(chunk -> Math.max(0, chunk.meta_data.total_compressed_size))
                .sum();
        shareReadAhead = Math.min(1, READ_AHEAD_BYTES / Math.max(1, stored));
    }

    /** How much of a chunk to read at a time: all of it, unless the row group is large for this heap. */
    long readAhead(ColumnMetaData chunk) {
        return Math.max(SHORTEST_READ, (long) Math.ceil(shareReadAhead * chunk.total_compressed_size));
    }

    /** Asks for room for a page or a dictionary, before any is made. */
    void take(ColumnMetaData chunk, long bytes) {
        if (held + bytes > PAGES_BYTES) {
            throw new UnsupportedOperationException("with a page of field '" + String.join(".", chunk.path_in_schema)
                    + "' that needs " + bytes + " bytes, its open pages and dictionaries take more than "
                    + (PAGES_BYTES >> 20) + " MiB, which is the limit in this heap. Raise -Xmx, or read fewer columns");
        }
        held += bytes;
    }

    void release(long bytes) {
        held -= bytes;
    }
}
