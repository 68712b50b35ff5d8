package dev.tidewater.iceberg.internal.write;

/** A map from longs to ints that are not negative, with open addressing and no boxing. */
final class LongIntMap {
    static final int ABSENT = -1;

    private static final int INITIAL_CAPACITY = 16;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private long[] keys = new long[INITIAL_CAPACITY];
    // One more than the value, so that zero marks a free slot.
    private int[] values = new int[INITIAL_CAPACITY];
    private int size;

    int size() {
        return size;
    }

    int get(long key) {
        return values[slot(key)] - 1;
    }

    /** Adds a key that is not there yet. */
    void add(long key, int value) {
        if (++size > keys.length / 2) {
            grow();
        }
        store(key, value + 1);
    }

    private int slot(long key) {
        int mask = keys.length - 1;
        int slot = (int) ((key * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(mask));
        while (values[slot] != 0 && keys[slot] != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void store(long key, int stored) {
        int slot = slot(key);
        keys[slot] = key;
        values[slot] = stored;
    }

    private void grow() {
        long[] oldKeys = keys;
        int[] oldValues = values;
        keys = new long[oldKeys.length * 2];
        values = new int[keys.length];
        for (int i = 0; i < oldKeys.length; i++) {
            if (oldValues[i] != 0) {
                store(oldKeys[i], oldValues[i]);
            }
        }
    }
}
