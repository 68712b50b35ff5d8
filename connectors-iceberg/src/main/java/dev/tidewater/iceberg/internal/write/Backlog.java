package dev.tidewater.iceberg.internal.write;

import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of partitions that have no open file. They wait on the local disk, to become one file each in the end. */
final class Backlog implements AutoCloseable {
    private static final long[] NO_RUNS = {0};

    // By partition: how many of the longs that follow are in use, and then the start and length of each run.
    private final List<long[]> runs = new ArrayList<>();
    private long indexBytes;
    private @Nullable SpillFile file;

    void add(int partition, List<Column> rows) {
        if (file == null) {
            file = new SpillFile();
        }
        while (runs.size() <= partition) {
            runs.add(NO_RUNS);
        }
        long[] index = runs.get(partition);
        int used = (int) index[0];
        if (used + 2 >= index.length) {
            indexBytes -= (long) Long.BYTES * index.length;
            index = Arrays.copyOf(index, used + used / 2 + 5);
            indexBytes += (long) Long.BYTES * index.length;
            runs.set(partition, index);
        }
        long start = file.length();
        file.append(rows);
        index[used + 1] = start;
        index[used + 2] = file.length() - start;
        index[0] += 2;
    }

    /** Appends a partition's rows to the columns, oldest first, and has them emptied whenever they hold enough. */
    void replay(int partition, List<Column> columns, long enoughBytes, Runnable empty) {
        if (file == null || partition >= runs.size()) {
            return;
        }
        long[] index = runs.set(partition, NO_RUNS);
        for (int i = 1; i < index[0]; i += 2) {
            file.read(index[i], (int) index[i + 1], columns);
            if (Columns.dataBytes(columns) >= enoughBytes) {
                empty.run();
            }
        }
    }

    long diskBytes() {
        return file == null ? 0 : file.length();
    }

    long indexBytes() {
        return indexBytes;
    }

    long retainedBytes() {
        return indexBytes + (file == null ? 0 : file.retainedBytes());
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }
}
