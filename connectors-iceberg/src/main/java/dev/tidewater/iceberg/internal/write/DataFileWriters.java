package dev.tidewater.iceberg.internal.write;

import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.parquet.ParquetFile;
import dev.tidewater.parquet.ParquetWriter;
import dev.tidewater.parquet.ParquetWriterFactory;
import dev.tidewater.spi.Staged;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/** One task's open files, at most one for each partition, and the closed ones that have yet to be handed over. */
final class DataFileWriters implements AutoCloseable {
    private static final int MAX_COLUMN_STATISTICS_IN_MEMORY = 12_000;
    private static final int COLUMN_STATISTICS_BYTES = 500;
    private static final int LOCATION_BYTES = 250;
    private static final int MIN_SLICE_BYTES = 4096;
    // File systems allow 255 bytes in a name, and S3 1,024 in a key. Iceberg escapes a path down to ASCII.
    private static final int MAX_DIRECTORY_NAME = 255;
    private static final int MAX_PARTITION_PATH = 640;

    private final Destination destination;
    private final WritePlan plan;
    private final ParquetWriterFactory parquet;
    private final DataFiles.Builder description;
    private final int columnCount;
    private final @Nullable Placements placements;
    private final String writerId = UUID.randomUUID().toString();

    private final Map<Integer, OpenFile> open = new HashMap<>();
    private final ClosingFiles closing = new ClosingFiles();
    private final List<DataFile> closed = new ArrayList<>();
    private final List<Staged> listed = new ArrayList<>();
    // Every location that was named since the last hand-over.
    private final List<String> locations = new ArrayList<>();
    private long fileNumber;
    private long openBytes;
    private boolean rolled;

    private static final class OpenFile {
        final int partition;
        final StructLike values;
        final String location;
        final ParquetWriter writer;
        long retainedBytes;

        OpenFile(int partition, StructLike values, String location, ParquetWriter writer) {
            this.partition = partition;
            this.values = values;
            this.location = location;
            this.writer = writer;
        }
    }

    DataFileWriters(Destination destination, Schema fileSchema, @Nullable Placements placements) {
        this.placements = placements;
        this.destination = destination;
        this.plan = destination.plan();
        this.description = DataFiles.builder(plan.spec());
        this.columnCount = TypeUtil.indexById(fileSchema.asStruct()).size();
        this.parquet = new ParquetWriterFactory(fileSchema, plan.parquet(), plan.metrics());
    }

    boolean isOpen(int partition) {
        return open.containsKey(partition);
    }

    int openCount() {
        return open.size();
    }

    /** The files and manifests that have been closed since the last hand-over. */
    int closedCount() {
        return locations.size() - open.size();
    }

    /** Whether a file has reached the target size since the last hand-over. */
    boolean hasRolled() {
        return rolled;
    }

    /** The heap that the open files hold. */
    long openBytes() {
        return openBytes;
    }

    /** About the heap that the descriptions of closed files hold. */
    long closedBytes() {
        return (long) closed.size() * columnCount * COLUMN_STATISTICS_BYTES + (long) locations.size() * LOCATION_BYTES;
    }

    /** Writes all rows of the columns to the partition's file, and to further ones as each reaches the target size. */
    void write(int partition, Partitioner partitioner, List<Column> columns) {
        write(partition, partitioner, columns, 0, columns.get(0).size());
    }

    /** The same, for the rows from {@code start} up to {@code end}. */
    void write(int partition, Partitioner partitioner, List<Column> columns, int start, int end) {
        long rowBytes = Columns.dataBytes(columns) / Math.max(1, columns.get(0).size()) + 1;
        int from = start;
        while (from < end) {
            OpenFile file = open.get(partition);
            if (file == null) {
                file = open(partition, partitioner.values(partition));
            }
            long room = Math.max(MIN_SLICE_BYTES, plan.targetFileBytes() - file.writer.estimatedLength());
            int to = (int) Math.min(end, from + room / rowBytes + 1);
            file.writer.write(columns, from, to);
            from = to;
            account(file);
            if (file.writer.estimatedLength() >= plan.targetFileBytes()) {
                rolled = true;
                finish(partition);
            }
        }
    }

    /** Frees the memory of the file that holds the most. */
    void relieveLargest() {
        OpenFile largest = null;
        for (OpenFile file : open.values()) {
            if (largest == null || file.retainedBytes > largest.retainedBytes) {
                largest = file;
            }
        }
        if (largest == null) {
            return;
        }
        long before = largest.retainedBytes;
        largest.writer.flushRowGroup();
        account(largest);
        // What is left is the footer, which only closing the file frees.
        if (largest.retainedBytes >= before / 2) {
            finish(largest.partition);
        }
    }

    /**
     * Starts to close the partition's file, if it has one. Returns when one more file would not take the streams, open
     * or closing, past this number.
     */
    void startClosing(int partition, int maxStreams) {
        complete(partition);
        closing.awaitAllBut(maxStreams - open.size() - 1);
    }

    /** Returns once every file that has begun to close is stored. */
    void awaitClosing() {
        closing.awaitAllBut(0);
    }

    private void finish(int partition) {
        complete(partition);
        awaitClosing();
    }

    private void complete(int partition) {
        OpenFile file = open.get(partition);
        if (file == null) {
            return;
        }
        ParquetFile finished = file.writer.finish(stream -> closing.add(file.location, stream));
        open.remove(partition);
        openBytes -= file.retainedBytes;
        // The builder's own sort order is "unsorted", which is the truth whatever order the table asks for.
        closed.add(description
                .withPath(file.location)
                .withFormat(FileFormat.PARQUET)
                .withPartition(file.values)
                .withFileSizeInBytes(finished.length())
                .withMetrics(finished.metrics())
                .withSplitOffsets(finished.splitOffsets())
                .build());
        if (placements != null) {
            placements.closed(partition, file.location, finished.metrics().recordCount());
        }
        if (closed.size() * columnCount >= MAX_COLUMN_STATISTICS_IN_MEMORY) {
            listInManifest();
        }
    }

    /** Hands over the closed files. None may be open or closing. */
    List<Staged> handOver() {
        if (StagedFiles.areWorthListing(closed.size(), columnCount)) {
            listInManifest();
        }
        List<Staged> staged = new ArrayList<>(listed);
        for (DataFile file : closed) {
            staged.add(new StagedFiles.Single(destination.tableUuid(), file));
        }
        listed.clear();
        closed.clear();
        locations.clear();
        rolled = false;
        return staged;
    }

    /** Deletes all that was not handed over. */
    @Override
    public void close() {
        for (OpenFile file : open.values()) {
            file.writer.abort();
        }
        open.clear();
        parquet.close();
        closing.abandon();
        StagedFiles.deleteQuietly(destination.io(), locations);
    }

    private OpenFile open(int partition, StructLike values) {
        String name = nextName(FileFormat.PARQUET);
        PartitionSpec spec = plan.spec();
        String location = spec.isPartitioned() && fitsInPath(spec.partitionToPath(values))
                ? destination.locations().newDataLocation(spec, values, name)
                : destination.locations().newDataLocation(name);
        locations.add(location);
        ParquetWriter writer = parquet.create(destination.io().newOutputFile(location));
        OpenFile file = new OpenFile(partition, values, location, writer);
        open.put(partition, file);
        return file;
    }

    /** Readers take partitions from manifests, so a file whose values are too long for a path can do without. */
    private static boolean fitsInPath(String partitionPath) {
        for (String directory : partitionPath.split("/", -1)) {
            if (directory.length() > MAX_DIRECTORY_NAME) {
                return false;
            }
        }
        return partitionPath.length() <= MAX_PARTITION_PATH;
    }

    private void account(OpenFile file) {
        long retained = file.writer.retainedBytes();
        openBytes += retained - file.retainedBytes;
        file.retainedBytes = retained;
    }

    private void listInManifest() {
        String location = destination.manifestPrefix() + nextName(FileFormat.AVRO);
        locations.add(location);
        OutputFile manifest = destination.io().newOutputFile(location);
        listed.add(
                StagedFiles.Listed.write(destination.tableUuid(), closed, plan.spec(), plan.formatVersion(), manifest));
        closed.clear();
    }

    private String nextName(FileFormat format) {
        return format.addExtension(writerId + "-" + fileNumber++);
    }
}
