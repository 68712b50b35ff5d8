package dev.tidewater.value;

import java.util.concurrent.ThreadLocalRandom;

/** Hashes of keys. The seed differs in each JVM, so that no fixed set of keys makes a table slow. */
public final class Hashes {
    private static final long SEED = ThreadLocalRandom.current().nextLong();
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private Hashes() {}

    /** The hash of a number. */
    public static long of(long value) {
        long seeded = value ^ SEED;
        return seeded * GOLDEN_RATIO ^ Math.multiplyHigh(seeded, GOLDEN_RATIO);
    }

    /** The hash of a run of bytes. */
    public static long of(byte[] bytes, int from, int to) {
        long hash = of(to - from);
        for (int at = from; at < to; at += Long.BYTES) {
            hash = of(hash ^ Words.get(bytes, at, to));
        }
        return hash;
    }
}
