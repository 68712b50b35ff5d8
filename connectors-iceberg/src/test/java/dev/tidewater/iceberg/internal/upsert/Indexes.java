package dev.tidewater.iceberg.internal.upsert;

import java.util.List;

/** Does to this JVM's indexes what a full heap would. */
public final class Indexes {
    private Indexes() {}

    public static void moveToDisk() {
        List.copyOf(IndexMemory.OF_THIS_JVM.tables.keySet()).forEach(KeyIndex::spillUnlessBusy);
    }

    public static long heapBytes() {
        return IndexMemory.OF_THIS_JVM.used();
    }
}
