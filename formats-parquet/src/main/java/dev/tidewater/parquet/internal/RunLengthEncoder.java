package dev.tidewater.parquet.internal;

import java.util.Arrays;

/** Parquet's hybrid of run-length encoding and bit packing, for levels and dictionary ids. */
final class RunLengthEncoder {
    /** Values are packed this many at a time. */
    static final int GROUP = 8;

    // Readers unpack a whole packed run into memory.
    private static final int MAX_PACKED_VALUES = 512 * GROUP;
    // A run that would pack into fewer bits than this saves less than it costs in headers and branches.
    private static final int MIN_RUN_BITS = 64;

    private RunLengthEncoder() {}

    /** The bits that values up to this one need. */
    static int widthOf(int maxValue) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(maxValue | 1);
    }

    /** Appends the first values, and overwrites the {@link #GROUP} slots after them. */
    static void encode(int[] values, int count, int width, Bytes out) {
        Arrays.fill(values, count, count + GROUP, 0);
        int minRun = Math.max(GROUP, MIN_RUN_BITS / width);
        int packedFrom = 0;
        int next = 0;
        // A run can start only where the packed values before it fill whole groups.
        while (next + minRun <= count) {
            int value = values[next];
            int differences = (value ^ values[next + 1])
                    | (value ^ values[next + 2])
                    | (value ^ values[next + 3])
                    | (value ^ values[next + GROUP - 1])
                    | (value ^ values[next + minRun - 1]);
            int end = differences == 0 ? endOfRun(values, next, count) : next;
            if (end - next >= minRun) {
                pack(values, packedFrom, next, width, out);
                run(value, end - next, width, out);
                packedFrom = end;
                next = end;
            } else {
                next += GROUP;
            }
        }
        pack(values, packedFrom, count, width, out);
    }

    /** Appends one value, repeated. */
    static void run(int value, int count, int width, Bytes out) {
        writeVarint(count << 1, out);
        Bytes.putInt(out.reserve(Integer.BYTES), out.size, value);
        out.size += (width + Byte.SIZE - 1) / Byte.SIZE;
    }

    private static int endOfRun(int[] values, int start, int count) {
        int end = start + 1;
        while (end < count && values[end] == values[start]) {
            end++;
        }
        return end;
    }

    private static void pack(int[] values, int from, int to, int width, Bytes out) {
        for (int start = from; start < to; start += MAX_PACKED_VALUES) {
            int groups = (Math.min(to - start, MAX_PACKED_VALUES) + GROUP - 1) / GROUP;
            writeVarint(groups << 1 | 1, out);
            byte[] target = out.reserve(groups * (long) width);
            if (width <= Byte.SIZE) {
                packNarrow(values, start, groups, width, target, out.size);
            } else {
                packWide(values, start, start + groups * GROUP, width, target, out.size);
            }
            out.size += groups * width;
        }
    }

    // A group fits in one word.
    private static void packNarrow(int[] values, int from, int groups, int width, byte[] target, int position) {
        for (int group = 0; group < groups; group++) {
            int i = from + group * GROUP;
            long word = quartet(values, i, width) | quartet(values, i + 4, width) << (4 * width);
            Bytes.putLong(target, position + group * width, word);
        }
    }

    private static long quartet(int[] values, int i, int width) {
        return (((long) values[i + 3] << width | values[i + 2]) << width | values[i + 1]) << width | values[i];
    }

    // Stores the whole word after every value, so that nothing branches on whether it is full.
    private static void packWide(int[] values, int from, int to, int width, byte[] target, int start) {
        int position = start;
        long word = 0;
        int bits = 0;
        for (int i = from; i < to; i++) {
            word |= (long) values[i] << bits;
            bits += width;
            Bytes.putLong(target, position, word);
            position += bits >>> 3;
            word >>>= bits & ~7;
            bits &= 7;
        }
    }

    private static void writeVarint(int value, Bytes out) {
        int rest = value;
        while ((rest & ~0x7F) != 0) {
            out.write(rest | 0x80);
            rest >>>= 7;
        }
        out.write(rest);
    }
}
