package dev.tidewater.iceberg.internal.write;

import dev.tidewater.column.LongColumn;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Where a writer's rows go. A row may wait before it has a file, so it gets a ticket at once: its partition, and how
 * many rows of that partition came before it. The partition's files, in order, then turn a ticket into a position.
 */
public final class Placements {
    private static final int ROW_BITS = 40;

    private final LongColumn tickets = new LongColumn();
    private final List<File> files = new ArrayList<>();
    private long[] rowsByPartition = {};
    private int partitionCount;
    // A writer numbers its partitions from zero again whenever it has closed all files.
    private int firstPartition;

    /** A closed file. */
    public record File(int partition, String location, long rows) implements Serializable {}

    public static int partitionOf(long ticket) {
        return (int) (ticket >>> ROW_BITS);
    }

    public static long rowOf(long ticket) {
        return ticket & ((1L << ROW_BITS) - 1);
    }

    /** One for each row of the last batch. */
    public LongColumn tickets() {
        return tickets;
    }

    /** After a flush, returns the files that the tickets since the last one lead to. */
    public List<File> handOver() {
        List<File> closed = List.copyOf(files);
        files.clear();
        firstPartition = 0;
        return closed;
    }

    void add(int[] partitions, int rows, int partitionsMet) {
        partitionCount = partitionsMet;
        if (rowsByPartition.length < partitionCount) {
            rowsByPartition = Arrays.copyOf(rowsByPartition, partitionCount * 2);
        }
        tickets.clear();
        for (int row = 0; row < rows; row++) {
            int partition = partitions[row];
            tickets.append((long) (firstPartition + partition) << ROW_BITS | rowsByPartition[partition]++);
        }
    }

    void closed(int partition, String location, long rows) {
        files.add(new File(firstPartition + partition, location, rows));
    }

    void renumber() {
        firstPartition += partitionCount;
        partitionCount = 0;
        rowsByPartition = new long[0];
    }
}
