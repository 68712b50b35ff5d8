package dev.tidewater.iceberg.internal.maintenance;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Where each row of a rewritten file came from, as runs of consecutive rows. Rows of a group are numbered through its
 * files, one after another, deleted rows included. A file without deletes takes a few bytes.
 */
final class Origins implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int PAYLOAD_BITS = 7;
    private static final int PAYLOAD = 0x7f;
    private static final int MORE = 0x80;

    // Each run but the last, as its first row and its length, in variable-length integers.
    private byte[] runs = new byte[16];
    private int size;
    private int start;
    private int length;

    /** Notes the origin of the new file's next row. */
    void add(int origin) {
        if (origin != start + length) {
            put(start);
            put(length);
            start = origin;
            length = 0;
        }
        length++;
    }

    boolean isEmpty() {
        return length == 0;
    }

    /** Sets the new file's positions of those among the given rows of the group that it holds. */
    void translate(BitSet rows, BitSet positions) {
        ByteBuffer stored = ByteBuffer.wrap(runs, 0, size);
        int position = 0;
        for (boolean last = false; !last; ) {
            last = !stored.hasRemaining();
            int first = last ? start : take(stored);
            int count = last ? length : take(stored);
            for (int i = 0; i < count; i++, position++) {
                if (rows.get(first + i)) {
                    positions.set(position);
                }
            }
        }
    }

    private void put(int value) {
        if (size + Long.BYTES > runs.length) {
            runs = Arrays.copyOf(runs, runs.length + runs.length / 2);
        }
        int rest = value;
        for (; rest > PAYLOAD; rest >>>= PAYLOAD_BITS) {
            runs[size++] = (byte) (rest | MORE);
        }
        runs[size++] = (byte) rest;
    }

    private static int take(ByteBuffer stored) {
        int value = 0;
        for (int shift = 0; ; shift += PAYLOAD_BITS) {
            byte next = stored.get();
            value |= (next & PAYLOAD) << shift;
            if ((next & MORE) == 0) {
                return value;
            }
        }
    }
}
