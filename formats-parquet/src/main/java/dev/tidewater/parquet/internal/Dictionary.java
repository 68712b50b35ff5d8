package dev.tidewater.parquet.internal;

import java.util.concurrent.ThreadLocalRandom;

/** A column chunk's distinct values, found by open addressing and kept as the body of its dictionary page. */
abstract class Dictionary {
    static final int INITIAL_SLOTS = 64;
    static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** Keeps input from being built to collide. Ids follow first appearance, so the file does not depend on it. */
    final long seed = ThreadLocalRandom.current().nextLong();

    final Bytes entries = new Bytes();
    int count;

    /**
     * Finds each value's id, adding values that are new.
     *
     * @return false, part of the way through, if the entries outgrew the limit
     */
    abstract boolean encode(Values values, int[] ids, int maxBytes);

    /** Does what {@link Values#summarize} does, for the page that was just encoded. May overwrite the ids. */
    void summarize(Values values, int[] ids, Summary page) {
        values.summarize(page);
    }

    abstract long retainedBytes();

    /** Folds the 128-bit product, so that every bit of either factor reaches every bit of the result. */
    static long mix(long left, long right) {
        return Math.multiplyHigh(left, right) ^ (left * right);
    }
}
