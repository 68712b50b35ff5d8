package dev.tidewater.text.internal;

import dev.tidewater.spi.FileInput;
import dev.tidewater.value.Words;
import java.io.IOException;

/** Each line that is not blank is a record. CR and LF both end a line, so a blank one stands between the two of CRLF. */
final class Lines implements Framing {
    @Override
    public int end(byte[] bytes, int from, int limit) {
        int at = from;
        while (at < limit) {
            long marks = Words.firstBelow(Words.get(bytes, at, limit), '\r' + 1);
            if (marks == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Words.bytesBefore(marks);
            if (at < limit && CsvRecord.isLineBreak(bytes[at])) {
                return at + 1;
            }
            at++;
        }
        return INCOMPLETE;
    }

    @Override
    public boolean isRecord(byte[] bytes, int from, int to) {
        return JsonSyntax.skipSpace(bytes, from, to) < to;
    }

    @Override
    public boolean endsWithItsLine(byte[] bytes, int from, int to) {
        return true;
    }

    /** Returns the first offset, from this positive one on, that follows a line break or is the end of the file. */
    static long startFrom(FileInput file, long offset, int maxRecordBytes) throws IOException {
        try (Pieces pieces = new Pieces(file, offset - 1, new Lines(), maxRecordBytes)) {
            pieces.next();
            pieces.passRest();
            return pieces.endOffset();
        }
    }
}
