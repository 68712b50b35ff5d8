package dev.tidewater.parquet.internal.read;

import dev.tidewater.spi.FileInput;
import java.io.IOException;
import java.io.InputStream;

/** A range of a file, fetched a window at a time. It keeps nothing open, since a row group has one for each column. */
final class ChunkStream extends InputStream {
    private final FileInput file;
    private final long windowBytes;
    private byte[] window = {};
    private int at;
    private long next;
    private long unfetched;

    ChunkStream(FileInput file, long start, long length, long windowBytes) throws IOException {
        Footer.checkRange(file, start, length);
        this.file = file;
        this.windowBytes = windowBytes;
        this.next = start;
        this.unfetched = length;
    }

    long remaining() {
        return unfetched + window.length - at;
    }

    @Override
    public int read() throws IOException {
        return fill() ? window[at++] & 0xFF : -1;
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, window.length - at);
        System.arraycopy(window, at, bytes, from, count);
        at += count;
        return count;
    }

    private boolean fill() throws IOException {
        if (at == window.length && unfetched > 0) {
            window = Footer.bytes(file, next, (int) Math.min(windowBytes, unfetched));
            at = 0;
            next += window.length;
            unfetched -= window.length;
        }
        return at < window.length;
    }
}
