package dev.tidewater.kafka.internal.fetch;

import java.util.concurrent.TimeUnit;

/** A pause that doubles with each try in a row. */
final class Backoff {
    private final long firstMillis;
    private final long longestMillis;
    private long millis;
    private long untilNanos = System.nanoTime();

    Backoff(long firstMillis, long longestMillis) {
        this.firstMillis = firstMillis;
        this.longestMillis = Math.max(firstMillis, longestMillis);
    }

    void begin() {
        millis = Math.min(longestMillis, Math.max(firstMillis, 2 * millis));
        lastAtLeast(millis);
    }

    void lastAtLeast(long atLeastMillis) {
        long now = System.nanoTime();
        untilNanos = now + Math.max(untilNanos - now, TimeUnit.MILLISECONDS.toNanos(atLeastMillis));
    }

    /** Makes the next pause the shortest again. */
    void reset() {
        millis = 0;
    }

    boolean isOver() {
        return System.nanoTime() - untilNanos >= 0;
    }
}
