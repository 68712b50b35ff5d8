package dev.tidewater.iceberg.internal.write;

import java.util.Arrays;

/** Row numbers sorted by partition, in time that depends on the rows and not on how many partitions there are. */
final class Groups {
    // By partition; all zero between sorts.
    private int[] cursors = new int[0];
    private int[] partitions = new int[0];
    private int[] starts = new int[1];
    private int[] rows = new int[0];
    private int count;

    /** A counting sort, which keeps the order of the rows within each partition. */
    void sort(int[] partitionOfRow, int rowCount, int partitionCount) {
        reserve(rowCount, partitionCount);
        count = 0;
        for (int row = 0; row < rowCount; row++) {
            if (cursors[partitionOfRow[row]]++ == 0) {
                partitions[count++] = partitionOfRow[row];
            }
        }
        for (int group = 0; group < count; group++) {
            starts[group + 1] = starts[group] + cursors[partitions[group]];
            cursors[partitions[group]] = starts[group];
        }
        for (int row = 0; row < rowCount; row++) {
            rows[cursors[partitionOfRow[row]]++] = row;
        }
        for (int group = 0; group < count; group++) {
            cursors[partitions[group]] = 0;
        }
    }

    int count() {
        return count;
    }

    int partition(int group) {
        return partitions[group];
    }

    /** A group's rows are in here from {@link #start} up to {@link #end}. */
    int[] rows() {
        return rows;
    }

    int start(int group) {
        return starts[group];
    }

    int end(int group) {
        return starts[group + 1];
    }

    long retainedBytes() {
        return (long) Integer.BYTES * (cursors.length + partitions.length + starts.length + rows.length);
    }

    private void reserve(int rowCount, int partitionCount) {
        if (cursors.length < partitionCount) {
            cursors = new int[partitionCount * 2];
            partitions = new int[cursors.length];
            starts = Arrays.copyOf(starts, cursors.length + 1);
        }
        if (rows.length < rowCount) {
            rows = new int[rowCount + rowCount / 4];
        }
    }
}
