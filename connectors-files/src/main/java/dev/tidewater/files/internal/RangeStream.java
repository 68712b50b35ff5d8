package dev.tidewater.files.internal;

import java.io.EOFException;
import java.io.IOException;

/** Reads from an offset to the size that a file was listed with, and never ends early without saying so. */
abstract class RangeStream extends BulkStream {
    private final long size;
    private long position;

    RangeStream(long offset, long size) {
        this.position = offset;
        this.size = size;
    }

    /** Reads at least one of these bytes, all of which the file should have, and returns how many. */
    abstract int readAt(long offset, byte[] bytes, int from, int length) throws IOException;

    @Override
    public final int read(byte[] bytes, int from, int length) throws IOException {
        if (length == 0 || position >= size) {
            return length == 0 ? 0 : -1;
        }
        int count = readAt(position, bytes, from, (int) Math.min(length, size - position));
        if (count <= 0) {
            throw new EOFException("it ends after " + position + " of its " + size + " bytes");
        }
        position += count;
        return count;
    }

    /** Exact, because gzip asks this to learn whether another member follows, and would drop it in silence. */
    @Override
    public final int available() {
        return (int) Math.min(Integer.MAX_VALUE, Math.max(0, size - position));
    }
}
