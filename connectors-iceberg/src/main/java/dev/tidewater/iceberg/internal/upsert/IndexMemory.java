package dev.tidewater.iceberg.internal.upsert;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The heap that indexes share, whichever pipeline they belong to. When it runs out, the largest goes to disk. */
public final class IndexMemory {
    /** A quarter of the heap, beside the third that writers have. */
    public static final IndexMemory OF_THIS_JVM =
            new IndexMemory(Runtime.getRuntime().maxMemory() / 4);

    /** The bytes that each index has in the heap. */
    final Map<KeyIndex, Long> tables = new ConcurrentHashMap<>();

    private final long limit;
    private final AtomicLong tableBytes = new AtomicLong();
    private final AtomicLong filterBytes = new AtomicLong();

    IndexMemory(long limit) {
        this.limit = limit;
    }

    long used() {
        return tableBytes.get() + filterBytes.get();
    }

    /** Filters cannot go to disk, so together they keep to a part of the whole. */
    long roomForFilters() {
        return limit / 4 - filterBytes.get();
    }

    void addFilterBytes(long bytes) {
        filterBytes.addAndGet(bytes);
    }

    /** Notes what an index's table holds now. */
    void account(KeyIndex index, long bytes) {
        Long before = bytes == 0 ? tables.remove(index) : tables.put(index, bytes);
        tableBytes.addAndGet(bytes - (before == null ? 0 : before));
    }

    /** An index that another thread is using is passed over: if it grows, that thread comes here too. */
    void makeRoom() {
        if (used() <= limit) {
            return;
        }
        List<Map.Entry<KeyIndex, Long>> largestFirst = Map.copyOf(tables).entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .toList();
        for (Map.Entry<KeyIndex, Long> table : largestFirst) {
            // A table below half of an even share is not the cause, and would be written a few keys at a time.
            if (used() > limit && table.getValue() >= limit / 2 / largestFirst.size()) {
                table.getKey().spillUnlessBusy();
            }
        }
    }
}
