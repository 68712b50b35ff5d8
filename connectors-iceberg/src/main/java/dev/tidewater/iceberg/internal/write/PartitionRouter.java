package dev.tidewater.iceberg.internal.write;

import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Takes the rows between two flushes to their partitions' files, within a memory budget.
 *
 * <p>An open Parquet file is costly to hold, and slow to feed a few rows at a time. So only partitions whose rows come
 * in long runs get one, up to a cap. Other rows gather in one buffer; when that is full it is sorted by partition, and
 * what still has no open file goes to the {@link Backlog}. However many partitions there are, and in whatever order
 * rows come, each partition ends up with one file.
 */
final class PartitionRouter implements AutoCloseable {
    private static final int MAX_OPEN_FILES = 100;
    private static final long BUDGET_PER_OPEN_FILE = 2 << 20;
    private static final int MIN_ROWS_TO_SKIP_BUFFER = 32;
    private static final long MAX_BUFFER_BYTES = 16 << 20;
    private static final long MIN_REPLAY_BYTES = 256 << 10;
    private static final long MAX_REPLAY_BYTES = 2 << 20;
    private static final long MAX_BACKLOG_BYTES = 4L << 30;
    private static final int MAX_PARTITIONS = 100_000;
    private static final int BYTES_PER_PARTITION = 200;
    private static final int MIN_BOOKKEEPING_BYTES = 1 << 20;

    private final Partitioner partitioner;
    private final DataFileWriters files;
    private final Backlog backlog = new Backlog();
    private final Groups groups = new Groups();
    private final Schema schema;
    private final List<Column> gathered;
    private final List<Column> sortedBatch;
    // If there are any, no row may overtake another of its partition.
    private final @Nullable Placements placements;
    private final BitSet inBuffer = new BitSet();

    private List<Column> buffer;
    private int[] bufferPartitions = new int[0];
    private int[] scattered = new int[0];

    PartitionRouter(PartitionSpec spec, Schema schema, DataFileWriters files, @Nullable Placements placements) {
        this.placements = placements;
        this.partitioner = new Partitioner(spec, schema);
        this.files = files;
        this.schema = schema;
        this.gathered = Columns.of(schema.asStruct());
        this.sortedBatch = Columns.of(schema.asStruct());
        this.buffer = Columns.of(schema.asStruct());
    }

    void write(List<Column> columns, Batch batch, long budget) {
        if (placements != null) {
            int[] partitions = partitioner.assign(columns, batch);
            placements.add(partitions, batch.size(), partitioner.count());
            route(columns, partitions, batch.size(), budget);
        } else if (partitioner.isConstant()) {
            files.write(0, partitioner, columns);
        } else {
            route(columns, partitioner.assign(columns, batch), batch.size(), budget);
        }
        keepWithin(budget);
    }

    /** Whether so much is waiting that it is time to flush. */
    boolean isFull(long budget) {
        return backlog.diskBytes() >= MAX_BACKLOG_BYTES || partitioner.count() >= MAX_PARTITIONS || crowds(budget / 3);
    }

    /** Whether keeping track of partitions takes more than this, which only finishing them all can free. */
    boolean crowds(long bytes) {
        return bookkeepingBytes() > Math.max(bytes, MIN_BOOKKEEPING_BYTES);
    }

    /** Writes all that is waiting, and closes every file. The router cannot be used again. */
    void finish(long budget) {
        int[] groupOf = new int[partitioner.count()];
        Arrays.fill(groupOf, -1);
        groups.sort(bufferPartitions, buffered(), partitioner.count());
        for (int group = 0; group < groups.count(); group++) {
            groupOf[groups.partition(group)] = group;
        }
        // Open files go first, to make room for the others.
        for (int partition = 0; partition < groupOf.length; partition++) {
            if (files.isOpen(partition)) {
                finish(partition, groupOf[partition], budget);
                groupOf[partition] = -1;
            }
        }
        for (int partition = 0; partition < groupOf.length; partition++) {
            finish(partition, groupOf[partition], budget);
        }
        files.awaitClosing();
    }

    @Override
    public void close() {
        backlog.close();
    }

    private void route(List<Column> columns, int[] partitions, int rows, long budget) {
        groups.sort(partitions, rows, partitioner.count());
        if (scattered.length < rows) {
            scattered = new int[rows * 2];
        }
        Columns.truncate(sortedBatch, 0);
        int scatteredCount = 0;
        for (int group = 0; group < groups.count(); group++) {
            int partition = groups.partition(group);
            int size = groups.end(group) - groups.start(group);
            boolean wholeBatch = size == rows;
            boolean mustQueue = placements != null && inBuffer.get(partition);
            if ((wholeBatch || size >= MIN_ROWS_TO_SKIP_BUFFER) && !mustQueue && mayWrite(partition, budget)) {
                keepOrder(partition, budget);
                List<Column> sorted = wholeBatch ? columns : sorted(columns, rows);
                files.write(partition, partitioner, sorted, groups.start(group), groups.end(group));
            } else {
                System.arraycopy(groups.rows(), groups.start(group), scattered, scatteredCount, size);
                scatteredCount += size;
                inBuffer.set(partition);
            }
        }
        if (scatteredCount > 0) {
            addToBuffer(columns, partitions, scatteredCount, budget);
        }
    }

    private void addToBuffer(List<Column> columns, int[] partitions, int count, long budget) {
        int first = buffered();
        if (bufferPartitions.length < first + count) {
            bufferPartitions = Arrays.copyOf(bufferPartitions, first + first / 2 + count);
        }
        for (int i = 0; i < count; i++) {
            bufferPartitions[first + i] = partitions[scattered[i]];
        }
        Columns.appendRows(buffer, columns, scattered, 0, count);
        // Sorting takes two ints a row.
        if (Columns.dataBytes(buffer) + 2L * Integer.BYTES * buffered() >= Math.min(MAX_BUFFER_BYTES, budget / 5)) {
            drainBuffer(budget);
        }
    }

    private void drainBuffer(long budget) {
        groups.sort(bufferPartitions, buffered(), partitioner.count());
        int busy = buffered() / MAX_OPEN_FILES / 2;
        for (int group = 0; group < groups.count(); group++) {
            int partition = groups.partition(group);
            int size = groups.end(group) - groups.start(group);
            if (files.isOpen(partition) || (size > busy && mayWrite(partition, budget))) {
                keepOrder(partition, budget);
                files.write(partition, partitioner, gather(group));
            } else {
                backlog.add(partition, gather(group));
            }
        }
        Columns.truncate(buffer, 0);
        inBuffer.clear();
    }

    private void keepOrder(int partition, long budget) {
        if (placements != null) {
            replayBacklog(partition, budget);
            files.write(partition, partitioner, gathered);
        }
    }

    /** Writes the partition's backlog, but for a rest that stays gathered. */
    private void replayBacklog(int partition, long budget) {
        Columns.truncate(gathered, 0);
        // A small file that comes in one piece gets buffers of its size at once.
        long pieceBytes = Math.max(MIN_REPLAY_BYTES, Math.min(MAX_REPLAY_BYTES, budget / 32));
        backlog.replay(partition, gathered, pieceBytes, () -> {
            files.write(partition, partitioner, gathered);
            Columns.truncate(gathered, 0);
            relieveFiles(budget);
        });
    }

    private void finish(int partition, int group, long budget) {
        replayBacklog(partition, budget);
        if (group >= 0) {
            Columns.appendRows(gathered, buffer, groups.rows(), groups.start(group), groups.end(group));
        }
        files.write(partition, partitioner, gathered);
        files.startClosing(partition, maxOpenFiles(budget));
    }

    private void keepWithin(long budget) {
        // The budget falls when other writers open, and may leave a buffer that is too large for it.
        if (bufferPartitions.length > 0 && Columns.retainedBytes(buffer) > budget / 2) {
            drainBuffer(budget);
            buffer = Columns.of(schema.asStruct());
            bufferPartitions = new int[0];
        }
        relieveFiles(budget);
    }

    private void relieveFiles(long budget) {
        long ours = Columns.retainedBytes(buffer)
                + Columns.retainedBytes(gathered)
                + Columns.retainedBytes(sortedBatch)
                + (long) Integer.BYTES * bufferPartitions.length
                + groups.retainedBytes()
                + backlog.retainedBytes()
                + (long) BYTES_PER_PARTITION * partitioner.count();
        // Files keep a share whatever else there is, or each batch would end a row group.
        long share = Math.max(budget - ours - files.closedBytes(), budget / 4);
        while (files.openBytes() > share) {
            files.relieveLargest();
        }
    }

    private boolean mayWrite(int partition, long budget) {
        return files.isOpen(partition) || files.openCount() < maxOpenFiles(budget);
    }

    private static int maxOpenFiles(long budget) {
        return (int) Math.min(MAX_OPEN_FILES, Math.max(1, budget / BUDGET_PER_OPEN_FILE));
    }

    // Sorts each column whole, while it is in the cache. A partition at a time would fetch it again for each.
    private List<Column> sorted(List<Column> batch, int rows) {
        if (sortedBatch.get(0).size() == 0) {
            Columns.appendRows(sortedBatch, batch, groups.rows(), 0, rows);
        }
        return sortedBatch;
    }

    private List<Column> gather(int group) {
        Columns.truncate(gathered, 0);
        Columns.appendRows(gathered, buffer, groups.rows(), groups.start(group), groups.end(group));
        return gathered;
    }

    private int buffered() {
        return buffer.get(0).size();
    }

    private long bookkeepingBytes() {
        return backlog.indexBytes() + (long) BYTES_PER_PARTITION * partitioner.count();
    }
}
