package dev.tidewater.parquet.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UnicodeUtil;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Shortens the bounds of strings, by characters, and of binaries, by bytes. Any other bound is returned as it is. */
final class Truncation {
    private static final int MAX_CHARACTER_BYTES = 4;

    private Truncation() {}

    /** The length of a prefix that gives the same bounds of this length as the whole value would. */
    static int bytesToKeep(int length) {
        return (int) Math.min(Integer.MAX_VALUE, (length + 1L) * MAX_CHARACTER_BYTES);
    }

    static byte[] lower(Leaf leaf, byte[] value, int length) {
        if (fits(leaf, value, length)) {
            return value;
        }
        return leaf.isString
                ? UnicodeUtil.truncateStringMin(new String(value, UTF_8), length)
                        .getBytes(UTF_8)
                : Arrays.copyOf(value, length);
    }

    /** Returns null if nothing so short is above the value. */
    static byte @Nullable [] upper(Leaf leaf, byte[] value, int length) {
        if (fits(leaf, value, length)) {
            return value;
        }
        if (leaf.isString) {
            String bound = UnicodeUtil.truncateStringMax(new String(value, UTF_8), length);
            return bound == null ? null : bound.getBytes(UTF_8);
        }
        return ByteBuffers.toByteArray(BinaryUtil.truncateBinaryMax(ByteBuffer.wrap(value), length));
    }

    private static boolean fits(Leaf leaf, byte[] value, int length) {
        return leaf.physicalType != Type.BYTE_ARRAY || value.length <= length;
    }
}
