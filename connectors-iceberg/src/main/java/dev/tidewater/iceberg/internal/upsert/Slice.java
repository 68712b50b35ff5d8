package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.column.BytesColumn;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** A movable view of an encoded key or ordering value, in someone else's array. */
final class Slice {
    private static final byte[] NONE = {};
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
    // So that no set of keys is slow in every run.
    private static final long SEED = ThreadLocalRandom.current().nextLong();

    byte[] bytes = NONE;
    int from;
    int length;

    static Slice of(byte[] bytes) {
        return new Slice().view(bytes, 0, bytes.length);
    }

    Slice view(byte[] array, int start, int count) {
        bytes = array;
        from = start;
        length = count;
        return this;
    }

    Slice view(BytesColumn column, int row) {
        return view(column.bytes(), column.start(row), column.end(row) - column.start(row));
    }

    Slice view(Slice other) {
        return view(other.bytes, other.from, other.length);
    }

    Slice clear() {
        return view(NONE, 0, 0);
    }

    /** For an ordering value: whether it is null, or there is no ordering column. */
    boolean isMissing() {
        return length == 0 || bytes[from] == KeyEncoder.NULL;
    }

    boolean isBelow(Slice other) {
        return Arrays.compareUnsigned(bytes, from, from + length, other.bytes, other.from, other.from + other.length)
                < 0;
    }

    boolean matches(byte[] array, int start, int count) {
        return Arrays.equals(bytes, from, from + length, array, start, start + count);
    }

    byte[] copy() {
        return Arrays.copyOfRange(bytes, from, from + length);
    }

    void copyTo(byte[] target, int at) {
        System.arraycopy(bytes, from, target, at, length);
    }

    void appendTo(BytesColumn column) {
        column.append(bytes, from, length);
    }

    int hash() {
        long hash = SEED + length;
        int end = from + length;
        if (length < Long.BYTES) {
            for (int at = from; at < end; at++) {
                hash = mix(hash ^ bytes[at]);
            }
        } else {
            for (int at = from; at < end - Long.BYTES; at += Long.BYTES) {
                hash = mix(hash ^ Words.longAt(bytes, at));
            }
            hash = mix(hash ^ Words.longAt(bytes, end - Long.BYTES));
        }
        return (int) (mix(hash) >>> Integer.SIZE);
    }

    private static long mix(long value) {
        return value * MULTIPLIER ^ Math.multiplyHigh(value, MULTIPLIER);
    }
}
