package dev.tidewater.parquet.internal.read;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Allowance;
import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileInput;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Reads a range of a file's rows, one row group at a time. A row's offset is its index in the file. */
final class ParquetReader implements FileDecoder.Cursor {
    private static final int ROWS_BETWEEN_WEIGHINGS = 64;

    private final FileInput file;
    private final Footer footer;
    private final boolean isProjection;
    private final Iterator<RowGroup> groups;
    private final StructColumn rows;
    private final Allowance allowance;
    private final LongColumn offsets = new LongColumn();
    private final long from;
    private final long to;
    private final long end;
    private @Nullable FieldReader reader;
    private long row;
    private long groupEnd;

    ParquetReader(FileInput file, ParquetFiles format, long from, long to) {
        this.file = file;
        this.footer = Footer.read(file);
        this.isProjection = format.isProjection();
        this.groups = footer.rowGroups().iterator();
        this.rows = (StructColumn) Column.of(format.schema().asStruct());
        this.allowance = new Allowance(format.schema().asStruct(), rows.fields(), GroupMemory.ROW_BYTES);
        this.from = from;
        this.to = to;
        this.end = Math.min(to, footer.rows());
    }

    @Override
    public long next() {
        rows.clear();
        allowance.endBatch();
        offsets.clear();
        try {
            while (Math.max(row, from) < end && !isFull()) {
                if (reader == null || row == groupEnd) {
                    reader = null;
                    reader = openNextGroup();
                }
                readRow(reader);
                if (row < from) {
                    rows.clear();
                    allowance.endBatch();
                } else {
                    offsets.append(row);
                }
                row++;
            }
        } catch (BadRecordException e) {
            throw new BadRecordException("row " + (row + 1) + ": " + e.reason()).at(file.name(), row);
        } catch (IOException | RuntimeException | OutOfMemoryError | StackOverflowError e) {
            throw Footer.damaged(file, e);
        }
        return Math.max(row, from) < end ? row : to;
    }

    @Override
    public List<Column> columns() {
        return rows.fields();
    }

    @Override
    public LongColumn offsets() {
        return offsets;
    }

    @Override
    public long bytesRead() {
        return Math.round((double) file.size() * offsets.size() / Math.max(1, footer.rows()));
    }

    @Override
    public long skippedFields() {
        return (long) offsets.size()
                * Math.max(0, footer.root().fields().size() - rows.fields().size());
    }

    @Override
    public void close() {
        reader = null;
    }

    private void readRow(FieldReader fields) {
        allowance.beginRecord();
        try {
            fields.read(rows);
        } catch (Allowance.Exceeded e) {
            throw allowance.refuse(rows.size());
        }
    }

    private boolean isFull() {
        return rows.size() == FileDecoder.BATCH_ROWS
                || (rows.size() > 0 && allowance.isFull())
                || (rows.size() > 0
                        && rows.size() % ROWS_BETWEEN_WEIGHINGS == 0
                        && rows.dataBytes() >= FileDecoder.BATCH_BYTES);
    }

    private FieldReader openNextGroup() throws IOException {
        RowGroup group;
        do {
            group = groups.next();
            row = groupEnd;
            groupEnd += group.num_rows;
        } while (groupEnd <= Math.max(row, from));
        return new Binder(file, footer, group, new GroupMemory(group), isProjection)
                .rows(rows.type().asStructType());
    }
}
