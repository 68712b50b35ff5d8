package dev.tidewater.parquet.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.io.OutputFile;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Lays out a file: each row group with its bloom filters, then the column indexes, the offset indexes and the footer. */
public final class FileAssembler {
    static final int FOOTER_BYTES_PER_CHUNK = 100;

    private static final int FOOTER_BYTES_PER_FIELD = 24;
    private static final int HEAP_BYTES_PER_CHUNK = 600;
    private static final int FIXED_HEAP_BYTES = 320;
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final byte[] MAGIC = {'P', 'A', 'R', '1'};
    // Readers parse this, and distrust the statistics of a writer that gives no version.
    private static final String CREATED_BY = "tidewater version 0.1.0";

    private final OutputFile file;
    private final FileSchema schema;
    // Shared with other files, so it is drained before each method returns.
    private final Bytes buffer;
    private final List<RowGroup> rowGroups = new ArrayList<>();
    private final List<Summary> totals = new ArrayList<>();
    private final Bytes columnIndexes = new Bytes();
    private final Bytes offsetIndexes = new Bytes();
    private @Nullable OutputStream stream;
    private long written;
    private long rows;
    private long chunks;
    private long boundBytes;
    private boolean finished;

    /** Creates an assembler, which does not touch the file yet. */
    public FileAssembler(OutputFile file, FileSchema schema, Workspace workspace) {
        this.file = file;
        this.schema = schema;
        this.buffer = workspace.output;
    }

    /** Writes a row group. */
    public void write(RowGroupBuffer rowGroup) throws IOException {
        begin();
        RowGroup group = new RowGroup(new ArrayList<>(), 0, rowGroup.rows).setFile_offset(position());
        List<Chunk> finishedChunks = new ArrayList<>();
        for (int i = 0; i < rowGroup.writers.length; i++) {
            Chunk chunk = rowGroup.writers[i].finish();
            ColumnChunk column = write(chunk);
            group.addToColumns(column);
            group.total_byte_size += column.meta_data.total_uncompressed_size;
            totals.get(i).add(chunk.summary);
            finishedChunks.add(chunk);
        }
        group.setTotal_compressed_size(position() - group.file_offset);
        for (int i = 0; i < finishedChunks.size(); i++) {
            writeBloomFilter(finishedChunks.get(i).bloomFilter, group.columns.get(i).meta_data);
        }
        drain();
        rowGroups.add(group);
        rows += rowGroup.rows;
    }

    private ColumnChunk write(Chunk chunk) throws IOException {
        ColumnMetaData metadata = chunk.metadata(position());
        for (byte[] page : chunk.pages) {
            put(page, page.length);
        }
        // Index positions are relative until the file is finished.
        ColumnChunk column = new ColumnChunk(0).setMeta_data(metadata);
        ColumnIndex columnIndex = chunk.index.columnIndex();
        if (columnIndex != null) {
            int start = columnIndexes.size;
            Util.writeColumnIndex(columnIndex, columnIndexes);
            column.setColumn_index_offset(start).setColumn_index_length(columnIndexes.size - start);
        }
        int start = offsetIndexes.size;
        Util.writeOffsetIndex(chunk.index.offsetIndex(metadata.data_page_offset), offsetIndexes);
        chunks++;
        boundBytes += chunk.summary.boundBytes();
        return column.setOffset_index_offset(start).setOffset_index_length(offsetIndexes.size - start);
    }

    private void writeBloomFilter(@Nullable BloomFilterBuilder filter, ColumnMetaData metadata) throws IOException {
        if (filter != null) {
            long start = position();
            filter.writeTo(buffer);
            metadata.setBloom_filter_offset(start).setBloom_filter_length((int) (position() - start));
            drain();
        }
    }

    /** Writes the indexes and the footer, and returns the stream for the caller to close. */
    public OutputStream finish() throws IOException {
        begin();
        long columnIndexStart = position();
        put(columnIndexes.array, columnIndexes.size);
        long offsetIndexStart = position();
        put(offsetIndexes.array, offsetIndexes.size);
        for (RowGroup group : rowGroups) {
            for (ColumnChunk column : group.columns) {
                column.offset_index_offset += offsetIndexStart;
                if (column.isSetColumn_index_offset()) {
                    column.column_index_offset += columnIndexStart;
                }
            }
        }
        FileMetaData footer = new FileMetaData(1, schema.elements, rows, rowGroups)
                .setCreated_by(CREATED_BY)
                .setKey_value_metadata(List.of(new KeyValue("iceberg.schema").setValue(schema.json)))
                .setColumn_orders(
                        Collections.nCopies(schema.leaves.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        int footerStart = buffer.size;
        Util.writeFileMetaData(footer, buffer);
        buffer.writeInt(buffer.size - footerStart);
        buffer.write(MAGIC);
        drain();
        OutputStream closing = stream();
        stream = null;
        finished = true;
        return closing;
    }

    /** Closes the file, if it is open, without a footer. */
    public void abandon() {
        OutputStream closing = stream;
        stream = null;
        try {
            if (closing != null) {
                closing.close();
            }
        } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(FileAssembler.class).debug("Could not close abandoned file {}", file.location(), e);
        }
    }

    /** The length of the file if it were finished with the row groups written so far. */
    public long estimatedLength() {
        if (finished) {
            return written;
        }
        long schemaBytes = schema.json.length() + (long) FOOTER_BYTES_PER_FIELD * schema.elements.size();
        return written + columnIndexes.size + offsetIndexes.size + FOOTER_BYTES_PER_CHUNK * chunks + schemaBytes;
    }

    /** The heap held for the indexes and the footer. */
    public long retainedBytes() {
        return FIXED_HEAP_BYTES
                + HEAP_BYTES_PER_CHUNK * chunks
                + boundBytes
                + columnIndexes.array.length
                + offsetIndexes.array.length;
    }

    /** Iceberg's metrics for the finished file. */
    public Metrics metrics() {
        return IcebergMetrics.of(rows, totals);
    }

    /** Where each row group starts. */
    public List<Long> splitOffsets() {
        List<Long> offsets = new ArrayList<>();
        for (RowGroup group : rowGroups) {
            offsets.add(group.file_offset);
        }
        return Collections.unmodifiableList(offsets);
    }

    private void begin() throws IOException {
        // Another file may have failed with its bytes still here.
        buffer.size = 0;
        if (written == 0) {
            buffer.write(MAGIC);
            for (Leaf leaf : schema.leaves) {
                totals.add(new Summary(leaf));
            }
        }
    }

    private long position() {
        return written + buffer.size;
    }

    private void put(byte[] bytes, int length) throws IOException {
        if (length > BUFFER_BYTES - buffer.size) {
            drain();
        }
        if (length > BUFFER_BYTES) {
            stream().write(bytes, 0, length);
            written += length;
        } else {
            buffer.write(bytes, 0, length);
        }
    }

    private void drain() throws IOException {
        if (buffer.size > 0) {
            stream().write(buffer.array, 0, buffer.size);
            written += buffer.size;
            buffer.reset(4L * BUFFER_BYTES);
        }
    }

    private OutputStream stream() {
        if (stream == null) {
            stream = file.create();
        }
        return stream;
    }
}
