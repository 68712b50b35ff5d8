package dev.tidewater.parquet.internal.read;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Reads the format's mix of repeated and bit-packed runs, in which levels and dictionary ids come. */
final class RunLengthDecoder {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int GROUP = 8;

    private final int width;
    private final int length;
    // With a word to spare, so that any value can be read with one load.
    private final byte[] bytes;
    private int nextRun;
    private int left;
    private boolean packed;
    private int repeated;
    private long bit;

    /** Takes this many bytes from the input. */
    RunLengthDecoder(ByteBuffer input, int length, int width) {
        if (width < 0 || width > Integer.SIZE || length < 0 || length > input.remaining()) {
            throw new IllegalStateException("a page has " + length + " bytes of values of " + width + " bits");
        }
        this.width = width;
        this.length = length;
        bytes = new byte[length + Long.BYTES];
        input.get(bytes, 0, length);
    }

    void read(int[] values, int count) {
        for (int done = 0; done < count; ) {
            while (left == 0) {
                beginRun();
            }
            int end = done + Math.min(left, count - done);
            if (packed) {
                unpack(values, done, end);
            } else {
                Arrays.fill(values, done, end, repeated);
            }
            left -= end - done;
            done = end;
        }
    }

    private void unpack(int[] values, int from, int to) {
        long at = bit;
        for (int i = from; i < to; i++, at += width) {
            values[i] = valueAt(at);
        }
        bit = at;
    }

    private int valueAt(long at) {
        return (int) (((long) WORD.get(bytes, (int) (at >>> 3)) >>> (at & 7)) & ((1L << width) - 1));
    }

    private void beginRun() {
        if (nextRun >= length) {
            throw new IllegalStateException("a page has fewer values than its header gives");
        }
        int header = 0;
        int shift = 0;
        byte part;
        do {
            part = bytes[nextRun++];
            header |= (part & 0x7F) << shift;
            shift += 7;
        } while (part < 0);
        packed = (header & 1) == 1;
        int count = header >>> 1;
        bit = (long) nextRun * Byte.SIZE;
        if (packed) {
            left = Math.multiplyExact(count, GROUP);
            nextRun = Math.addExact(nextRun, Math.multiplyExact(count, width));
        } else {
            left = count;
            repeated = valueAt(bit);
            nextRun += (width + Byte.SIZE - 1) / Byte.SIZE;
        }
    }
}
