package dev.tidewater.parquet;

import dev.tidewater.column.Column;
import dev.tidewater.parquet.internal.FileAssembler;
import dev.tidewater.parquet.internal.FileSchema;
import dev.tidewater.parquet.internal.RowGroupBuffer;
import dev.tidewater.parquet.internal.Workspace;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * Writes one Parquet file, a column at a time. End it with {@link #finish()} or {@link #abort()}.
 *
 * <p>A fault in I/O is an {@link UncheckedIOException}. A writer that failed stays failed: it closes its stream, never
 * writes a footer, and throws the same exception from every later write, flush or finish.
 */
public final class ParquetWriter {
    private final OutputFile file;
    private final FileSchema schema;
    private final Workspace workspace;
    private final FileAssembler assembler;
    // The value of the first field, if the columns leave it out.
    private final @Nullable String constant;
    private @Nullable RowGroupBuffer rowGroup;
    private @Nullable RuntimeException failure;
    // Also set while a step runs, so that a step cut short by an Error leaves the writer unusable.
    private boolean closed;

    /** Takes charge of the stream of a file whose last byte is written. */
    @FunctionalInterface
    public interface Closer {
        /** Closes it, now or later. */
        void close(Closeable stream) throws IOException;
    }

    ParquetWriter(OutputFile file, FileSchema schema, Workspace workspace, @Nullable String constant) {
        this.constant = constant;
        this.file = file;
        this.schema = schema;
        this.workspace = workspace;
        this.assembler = new FileAssembler(file, schema, workspace);
    }

    /**
     * Appends the rows from {@code from} up to {@code to}. Nothing of the columns is kept or changed.
     *
     * @param columns in the schema's order and of its types, field ids aside
     * @throws IllegalArgumentException if the columns do not match the schema, or a required field holds a null
     */
    public void write(List<Column> columns, int from, int to) {
        beginStep();
        try {
            List<Column> fields = constant == null ? columns : withPlaceholder(columns);
            schema.checkColumnCount(fields);
            Objects.checkFromToIndex(from, to, columns.get(0).size());
            int next = from;
            while (next < to) {
                if (rowGroup == null) {
                    rowGroup = new RowGroupBuffer(schema, workspace, constant);
                }
                next = rowGroup.append(fields, next, to);
                if (rowGroup.isFull()) {
                    writeRowGroup();
                }
            }
            closed = false;
        } catch (IOException | RuntimeException e) {
            throw fail(e);
        }
    }

    /** About the size that the file would have if it were finished now. */
    public long estimatedLength() {
        return assembler.estimatedLength() + (rowGroup == null ? 0 : rowGroup.estimatedLength());
    }

    /** The heap that this writer holds, apart from what the factory shares and what the file's own stream buffers. */
    public long retainedBytes() {
        return assembler.retainedBytes() + (rowGroup == null ? 0 : rowGroup.retainedBytes());
    }

    /** Writes the buffered rows, if any, as a row group and releases their memory. */
    public void flushRowGroup() {
        beginStep();
        try {
            writeRowGroup();
            closed = false;
        } catch (IOException | RuntimeException e) {
            throw fail(e);
        }
    }

    /** Writes the buffered rows and the footer, and closes the file. */
    public ParquetFile finish() {
        return finish(Closeable::close);
    }

    /** The same, but another closes the file's stream. The file is not stored until that has succeeded. */
    public ParquetFile finish(Closer closer) {
        beginStep();
        try {
            writeRowGroup();
            closer.close(assembler.finish());
            long length = assembler.estimatedLength();
            return new ParquetFile(length, assembler.metrics(), assembler.splitOffsets());
        } catch (IOException | RuntimeException e) {
            throw fail(e);
        }
    }

    /**
     * Drops the buffered rows and closes the stream. What was already written is left for the caller to delete. Never
     * throws, and does nothing to a finished file.
     */
    public void abort() {
        closed = true;
        rowGroup = null;
        assembler.abandon();
    }

    // Leaves find their columns by index, and the constant one never looks.
    private static List<Column> withPlaceholder(List<Column> columns) {
        List<Column> fields = new ArrayList<>(columns);
        fields.add(0, columns.get(0));
        return fields;
    }

    private void writeRowGroup() throws IOException {
        if (rowGroup != null) {
            assembler.write(rowGroup);
            rowGroup = null;
        }
    }

    private void beginStep() {
        if (failure != null) {
            throw failure;
        }
        if (closed) {
            throw new IllegalStateException("The writer of " + file.location() + " is closed");
        }
        closed = true;
    }

    private RuntimeException fail(Exception cause) {
        abort();
        failure = cause instanceof IOException io
                ? new UncheckedIOException("Could not write " + file.location() + ": " + io.getMessage(), io)
                : (RuntimeException) cause;
        return failure;
    }
}
