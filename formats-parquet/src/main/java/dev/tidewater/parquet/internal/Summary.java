package dev.tidewater.parquet.internal;

import java.nio.ByteBuffer;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * The counts and bounds of one column in a page, a chunk or a file. Bounds are PLAIN values without a length, leave out
 * NaN, and are cut to {@link Leaf#boundBytes}.
 */
final class Summary {
    private static final int CHUNK_BOUND_LENGTH = 256;
    static final int MIN_BOUND_BYTES = Truncation.bytesToKeep(CHUNK_BOUND_LENGTH);

    final Leaf leaf;
    /** Nulls and NaNs included. */
    long values;

    long nulls;
    long nans;
    long storedBytes;
    /** For UUIDs, a bit for each combination of the two halves' signs that was seen. */
    int uuidSigns;

    byte @Nullable [] min;
    byte @Nullable [] max;

    Summary(Leaf leaf) {
        this.leaf = leaf;
    }

    void setBounds(byte[] least, byte[] greatest) {
        min = least;
        max = greatest;
    }

    void add(Summary part) {
        values += part.values;
        nulls += part.nulls;
        nans += part.nans;
        uuidSigns |= part.uuidSigns;
        storedBytes += part.storedBytes;
        if (part.min != null && (min == null || leaf.compare(part.min, min) < 0)) {
            min = part.min;
        }
        if (part.max != null && (max == null || leaf.compare(part.max, max) > 0)) {
            max = part.max;
        }
    }

    long boundBytes() {
        return min == null || max == null ? 0 : min.length + max.length;
    }

    /** A lower bound as Parquet's metadata has it, of at most this many characters or bytes if it is of varying length. */
    byte @Nullable [] lowerBound(int length) {
        return min == null ? null : withSignedZero(Truncation.lower(leaf, min, length), true);
    }

    /** The upper bound to match. There is none with a NaN, which engines sort above all else and would otherwise skip. */
    byte @Nullable [] upperBound(int length) {
        byte[] bound = max == null || nans > 0 ? null : Truncation.upper(leaf, max, length);
        return bound == null ? null : withSignedZero(bound, false);
    }

    // The format asks for -0.0 as a lower bound and 0.0 as an upper one, whichever zero was seen.
    private byte[] withSignedZero(byte[] bound, boolean negative) {
        boolean isZero = leaf.physicalType == Type.FLOAT
                ? Bytes.intAt(bound, 0) << 1 == 0
                : leaf.physicalType == Type.DOUBLE && Bytes.longAt(bound, 0) << 1 == 0;
        return isZero ? Bytes.of(negative ? 1L << (bound.length * Byte.SIZE - 1) : 0, bound.length) : bound;
    }

    /**
     * Whether every reader takes the bounds to mean the same. Parquet orders UUIDs as unsigned bytes and Iceberg's Java
     * filters order them as two signed numbers, so bounds across a sign would make one of the two skip rows.
     */
    boolean hasPortableBounds() {
        return min != null && max != null && Integer.bitCount(uuidSigns) <= 1;
    }

    Statistics toStatistics() {
        Statistics statistics = new Statistics().setNull_count(nulls);
        byte[] lower = lowerBound(CHUNK_BOUND_LENGTH);
        byte[] upper = upperBound(CHUNK_BOUND_LENGTH);
        if (lower != null && upper != null && hasPortableBounds()) {
            statistics.setMin_value(ByteBuffer.wrap(lower)).setMax_value(ByteBuffer.wrap(upper));
            if (leaf.physicalType == Type.BYTE_ARRAY) {
                // Truncation returns the same array where it cut nothing.
                statistics.setIs_min_value_exact(lower == min).setIs_max_value_exact(upper == max);
            }
        }
        return statistics;
    }
}
