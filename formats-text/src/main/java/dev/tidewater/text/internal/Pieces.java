package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.spi.FileInput;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Walks over the pieces of a file, which stay in place in one large buffer. */
final class Pieces implements Closeable {
    // Large enough to make reads cheap, and small enough to stay in the processor's cache.
    private static final int BUFFER_BYTES = 256 << 10;

    byte[] bytes;
    int start;
    int end;

    private final FileInput file;
    private final InputStream input;
    private final Framing framing;
    private final int maxRecordBytes;
    private long bufferOffset;
    private int limit;
    private boolean exhausted;

    /** Starts at an offset where a piece starts. */
    Pieces(FileInput file, long offset, Framing framing, int maxRecordBytes) throws IOException {
        this.file = file;
        this.framing = framing;
        this.maxRecordBytes = maxRecordBytes;
        this.bufferOffset = offset;
        this.bytes = new byte[(int) Math.min(BUFFER_BYTES, Math.max(0, file.size() - offset) + 1)];
        this.input = file.open(offset);
    }

    /** Moves to the next piece, if there is one. */
    boolean next() throws IOException {
        start = end;
        int found = framing.end(bytes, start, limit);
        while (found == Framing.INCOMPLETE && !exhausted) {
            fill();
            found = framing.end(bytes, start, limit);
        }
        end = found == Framing.INCOMPLETE ? limit : found;
        return end > start;
    }

    /** Moves to the next record, and returns whether there is one that starts before this offset. */
    boolean nextRecord(long before) throws IOException {
        while (next()) {
            try {
                if (framing.isRecord(bytes, start, end)) {
                    return offset() < before;
                }
            } catch (BadRecordException e) {
                throw bad(e.reason());
            }
        }
        try {
            framing.checkEnd();
        } catch (BadRecordException e) {
            throw bad(e.reason());
        }
        return false;
    }

    /** Moves to the first record that starts in this range, and returns whether there is one. */
    boolean firstRecord(long from, long to) throws IOException {
        boolean found = nextRecord(to);
        while (found && offset() < from) {
            found = nextRecord(to);
        }
        return found;
    }

    long offset() {
        return bufferOffset + start;
    }

    long endOffset() {
        return bufferOffset + end;
    }

    /** The end of the piece without its line break. */
    int textEnd() {
        return CsvRecord.isLineBreak(bytes[end - 1]) ? end - 1 : end;
    }

    /** The error for the current piece. */
    BadRecordException bad(String reason) throws IOException {
        return TextFiles.bad(file, offset(), reason);
    }

    @Override
    public void close() throws IOException {
        input.close();
    }

    private void fill() throws IOException {
        int kept = limit - start;
        if (kept > maxRecordBytes) {
            throw bad("the record is longer than " + maxRecordBytes + " bytes. If it lacks no closing quote or bracket,"
                    + " raise the limit with .maxMessageBytes(...) on the format.");
        }
        if (kept == bytes.length) {
            bytes = Arrays.copyOf(bytes, (int) Math.min(2L * kept, maxRecordBytes + 1L));
        } else {
            System.arraycopy(bytes, start, bytes, 0, kept);
        }
        bufferOffset += start;
        start = 0;
        end = 0;
        limit = kept + input.readNBytes(bytes, kept, bytes.length - kept);
        exhausted = limit < bytes.length;
    }
}
