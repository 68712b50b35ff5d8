package dev.tidewater.parquet.internal;

import java.util.Arrays;

/** Finds the least and greatest of some PLAIN byte arrays in one buffer, each known by the position of its length. */
final class BinaryBounds {
    private final byte[] bytes;
    private final int commonPrefix;
    private int min;
    private int max;
    private long minPrefix;
    private long maxPrefix;

    /** All values must start with the same {@code commonPrefix} bytes. */
    BinaryBounds(byte[] bytes, int first, int commonPrefix) {
        this.bytes = bytes;
        this.commonPrefix = commonPrefix;
        min = first;
        max = first;
        minPrefix = prefix(first);
        maxPrefix = minPrefix;
    }

    void include(int value) {
        long prefix = prefix(value);
        if (prefix < minPrefix || (prefix == minPrefix && compare(value, min) < 0)) {
            min = value;
            minPrefix = prefix;
        } else if (prefix > maxPrefix || (prefix == maxPrefix && compare(value, max) > 0)) {
            max = value;
            maxPrefix = prefix;
        }
    }

    void copyTo(Summary page) {
        page.setBounds(copy(min, page.leaf.boundBytes), copy(max, page.leaf.boundBytes));
    }

    // Eight bytes after the common ones, padded with zeros, as a number whose signed order is their unsigned order.
    private long prefix(int value) {
        int length = Bytes.intAt(bytes, value) - commonPrefix;
        long word = Long.reverseBytes(Bytes.longAt(bytes, value + Integer.BYTES + commonPrefix));
        long mask = length >= Long.BYTES ? -1L : ~(-1L >>> (length * Byte.SIZE));
        return (word & mask) ^ Long.MIN_VALUE;
    }

    private int compare(int left, int right) {
        int leftStart = left + Integer.BYTES;
        int rightStart = right + Integer.BYTES;
        return Arrays.compareUnsigned(
                bytes,
                leftStart,
                leftStart + Bytes.intAt(bytes, left),
                bytes,
                rightStart,
                rightStart + Bytes.intAt(bytes, right));
    }

    private byte[] copy(int value, int limit) {
        int start = value + Integer.BYTES;
        return Arrays.copyOfRange(bytes, start, start + Math.min(limit, Bytes.intAt(bytes, value)));
    }
}
