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
    // A small compressed file can go on for hours without a record. A spreadsheet's empty rows are far fewer.
    private static final int MAX_PASSED_BYTES = 256 << 20;
    private static final int MAX_BLANKS = 10_000_000;

    byte[] bytes;
    int start;
    int end;

    /** Whether the piece is only the start of one that is over the limit. */
    boolean isCutShort;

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
        this.maxRecordBytes = Declaration.sizeLimit(maxRecordBytes);
        this.bufferOffset = offset;
        this.bytes = new byte[(int) Math.min(BUFFER_BYTES, Math.max(0, file.size() - offset) + 1)];
        this.input = file.open(offset);
    }

    /** Moves to the next piece, if there is one. */
    boolean next() throws IOException {
        passRest();
        start = end;
        int found = framing.end(bytes, start, limit);
        while (found == Framing.INCOMPLETE && !exhausted) {
            if (limit - start > maxRecordBytes) {
                isCutShort = true;
                break;
            }
            fill();
            found = framing.end(bytes, start, limit);
        }
        end = found == Framing.INCOMPLETE ? limit : found;
        return end > start;
    }

    /** Moves to the next record, and returns whether there is one that starts before this offset. */
    boolean nextRecord(long before) throws IOException {
        passRest();
        long gap = endOffset();
        for (int blanks = 1; next(); blanks++) {
            if (isCutShort) {
                requireLine(offset(), start, end);
                return offset() < before;
            }
            try {
                if (framing.isRecord(bytes, start, end)) {
                    return offset() < before;
                }
            } catch (BadRecordException e) {
                throw bad(e.reason());
            }
            checkGap(gap, blanks);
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

    /** Refuses a run of this many pieces without a record, from this offset to here, if it is too long. */
    void checkGap(long from, int blanks) throws IOException {
        if (blanks > MAX_BLANKS || endOffset() - from > MAX_PASSED_BYTES) {
            throw TextFiles.bad(
                    file,
                    from,
                    "the file goes on without a record for more than 10,000,000 line breaks"
                            + " or 256 MiB, which is the limit");
        }
    }

    /** Moves to the end of a line that was cut short, and keeps none of it. */
    void passRest() throws IOException {
        long record = offset();
        while (isCutShort) {
            if (endOffset() - record - maxRecordBytes > MAX_PASSED_BYTES) {
                throw TextFiles.bad(
                        file,
                        record,
                        "the record is longer than " + maxRecordBytes
                                + " bytes, and does not end in the 256 MiB after those. Does the file lack line breaks?");
            }
            start = limit;
            fill();
            int found = new Lines().end(bytes, 0, limit);
            end = found == Framing.INCOMPLETE ? limit : found;
            isCutShort = found == Framing.INCOMPLETE && !exhausted;
            requireLine(record, 0, end);
        }
    }

    /** Why a record that was cut short is bad. */
    String tooLong() {
        return "the record is longer than " + maxRecordBytes + " bytes. If it lacks no closing quote or bracket,"
                + " raise the limit with .maxMessageBytes(...) on the format.";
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

    /** To pass over a record whose quote or bracket may never close would lose the records after it. */
    private void requireLine(long record, int from, int to) throws IOException {
        if (!framing.endsWithItsLine(bytes, from, to)) {
            throw TextFiles.bad(file, record, tooLong());
        }
    }

    private void fill() throws IOException {
        int kept = limit - start;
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
