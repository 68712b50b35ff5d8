package dev.tidewater.parquet.internal;

import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a file that are not written yet. */
public final class RowGroupBuffer {
    final ColumnWriter[] writers;
    long rows;

    private final Settings settings;
    private long estimatedLength;
    private long retainedBytes;
    // The size that is held against the table's row group size.
    private long size;

    /** Creates an empty row group, whose first field may have a constant value. */
    public RowGroupBuffer(FileSchema schema, Workspace workspace, @Nullable String constant) {
        this.settings = workspace.settings;
        this.writers = new ColumnWriter[schema.leaves.size()];
        for (int i = 0; i < writers.length; i++) {
            writers[i] = new ColumnWriter(schema.leaves.get(i), workspace);
        }
        if (constant != null) {
            writers[0].repeat(constant);
        }
    }

    /** Appends as many of the rows as are likely to fit, at least one, and returns the row after them. */
    public int append(List<Column> columns, int from, int to) throws IOException {
        int count = to - from;
        if (count > settings.minRowsPerCheck) {
            long bytesPerRow = Columns.dataBytes(columns) / columns.get(0).size() + 1;
            long fitting = Math.min((settings.rowGroupBytes - size) / bytesPerRow, settings.maxRowsPerCheck);
            count = (int) Math.min(count, Math.max(fitting, settings.minRowsPerCheck));
        }
        long uncompressedLength = 0;
        estimatedLength = 0;
        retainedBytes = 0;
        for (ColumnWriter writer : writers) {
            writer.append(columns, from, from + count);
            uncompressedLength += writer.uncompressedLength();
            estimatedLength += writer.estimatedLength();
            retainedBytes += writer.retainedBytes();
        }
        size = settings.rowGroupBytesAreUncompressed ? uncompressedLength : estimatedLength;
        rows += count;
        return from + count;
    }

    /** Whether the table's row group size is reached. */
    public boolean isFull() {
        return size >= settings.rowGroupBytes;
    }

    /** About what these rows will add to the file. */
    public long estimatedLength() {
        return estimatedLength + (long) FileAssembler.FOOTER_BYTES_PER_CHUNK * writers.length;
    }

    /** The heap that these rows hold. */
    public long retainedBytes() {
        return retainedBytes;
    }
}
