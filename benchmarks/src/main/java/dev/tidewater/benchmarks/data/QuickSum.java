package dev.tidewater.benchmarks.data;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Hashes flat rows of Java values. It costs far less than {@link Checksum}'s MD5, so that it can be part of a timed scan. */
public final class QuickSum {
    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

    private QuickSum() {}

    /** The hash of a row with these values. A checksum is the sum of its rows' hashes. */
    public static long hash(int columns, IntFunction<@Nullable Object> values) {
        long hash = 0;
        for (int i = 0; i < columns; i++) {
            hash = (hash + bits(values.apply(i)) + 1) * ODD_MULTIPLIER;
            hash ^= hash >>> Integer.SIZE;
        }
        return hash;
    }

    private static long bits(@Nullable Object value) {
        if (value == null) {
            return Long.MIN_VALUE;
        } else if (value instanceof Double number) {
            return Double.doubleToLongBits(number);
        } else if (value instanceof Number number) {
            return number.longValue();
        } else if (value instanceof OffsetDateTime time) {
            return bits(time.toInstant());
        } else if (value instanceof Instant time) {
            return time.getEpochSecond() * 1_000_000_000 + time.getNano();
        }
        return value.toString().hashCode();
    }
}
