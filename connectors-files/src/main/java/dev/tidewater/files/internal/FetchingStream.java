package dev.tidewater.files.internal;

import java.io.IOException;

/** Reads a remote file by requests for ranges, which grow: a header costs little, and a long read few requests. */
final class FetchingStream extends RangeStream {
    private static final int FIRST_BYTES = 256 << 10;
    private static final int MOST_BYTES = 8 << 20;
    private static final int GROWTH = 4;

    private final long size;
    private final Fetch fetch;
    private byte[] fetched = new byte[0];
    private int used;

    /** One request. */
    interface Fetch {
        byte[] range(long offset, int length) throws IOException;
    }

    FetchingStream(StoredFile file, long offset, Fetch fetch) {
        super(offset, file.size());
        this.size = file.size();
        this.fetch = fetch;
    }

    @Override
    int readAt(long offset, byte[] bytes, int from, int length) throws IOException {
        if (used == fetched.length) {
            int wanted = Math.min(MOST_BYTES, Math.max(Math.max(FIRST_BYTES, length), GROWTH * fetched.length));
            fetched = fetch.range(offset, (int) Math.min(wanted, size - offset));
            used = 0;
        }
        int count = Math.min(length, fetched.length - used);
        System.arraycopy(fetched, used, bytes, from, count);
        used += count;
        return count;
    }
}
