package dev.tidewater.kafka.internal.fetch;

import java.util.Arrays;

/** Decompressed records: those before {@link #at} have been read, and those up to {@link #filled} have arrived. */
final class Window {
    private static final int FIRST_CAPACITY = 128 << 10;
    private static final int LARGEST_KEPT = 16 << 20;

    byte[] bytes;
    int at;
    int filled;

    Window() {
        this(new byte[FIRST_CAPACITY], 0, 0);
    }

    Window(byte[] bytes, int at, int filled) {
        this.bytes = bytes;
        this.at = at;
        this.filled = filled;
    }

    int unread() {
        return filled - at;
    }

    /** Makes sure that this many more bytes fit. Positions stay as they are. */
    void makeRoom(int more) {
        if (bytes.length - filled < more) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(filled, more), bytes.length + bytes.length / 2));
        }
    }

    /** Empties it, and gives up an array that one large message needed. */
    void clear() {
        at = 0;
        filled = 0;
        if (bytes.length > LARGEST_KEPT) {
            bytes = new byte[FIRST_CAPACITY];
        }
    }

    /** Gives up what has been read, unless moving the rest would cost more than reading that did. */
    void dropRead() {
        if (unread() <= at) {
            System.arraycopy(bytes, at, bytes, 0, unread());
            filled -= at;
            at = 0;
        }
    }

    /** Reads a zigzag varint. It may run past what has arrived, so the caller checks {@link #at} afterwards. */
    long varint() {
        byte[] in = bytes;
        int next = at;
        long value = 0;
        int shift = 0;
        byte part;
        do {
            part = in[next++];
            value |= (long) (part & 0x7F) << shift;
            shift += 7;
        } while (part < 0);
        at = next;
        return (value >>> 1) ^ -(value & 1);
    }
}
