package dev.tidewater.text.internal;

import dev.tidewater.value.Utf8;
import dev.tidewater.value.Words;
import java.util.Arrays;

/**
 * A record ends at a line break outside quotes. Rows of nothing but separators and white space are no records, and
 * nor is the header where it comes again, as it does in files that were joined.
 */
final class CsvLines implements Framing {
    private final byte separator;
    private final byte[] header;

    /** Takes the header's text, or none if no row is to be taken for it. */
    CsvLines(char separator, byte[] header) {
        this.separator = (byte) separator;
        this.header = header;
    }

    @Override
    public int end(byte[] bytes, int from, int limit) {
        int at = from;
        while (at < limit) {
            long word = Words.get(bytes, at, limit);
            long marks = Words.firstBelow(word, '\r' + 1) | Words.firstEqual(word, '"');
            if (marks == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Words.bytesBefore(marks);
            if (at >= limit) {
                break;
            }
            if (CsvRecord.isLineBreak(bytes[at])) {
                return at + 1;
            }
            // A quote inside a field, as in 5" disk, is text.
            boolean opens = bytes[at] == '"' && (at == from || bytes[at - 1] == separator);
            at = opens ? closingQuote(bytes, at + 1, limit) + 1 : at + 1;
        }
        return INCOMPLETE;
    }

    @Override
    public boolean isRecord(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && (bytes[at] == separator || isSpace(bytes[at]))) {
            at++;
        }
        return at < to && !isHeader(bytes, Utf8.skipByteOrderMark(bytes, from, to), to);
    }

    /** Returns the index of the first quote that is not one of a pair, or the limit. */
    static int closingQuote(byte[] bytes, int from, int limit) {
        int at = from;
        while (at < limit) {
            long marks = Words.firstEqual(Words.get(bytes, at, limit), '"');
            if (marks == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Words.bytesBefore(marks);
            if (at + 1 == limit || bytes[at + 1] != '"') {
                return at;
            }
            at += 2;
        }
        return limit;
    }

    static boolean isSpace(byte b) {
        return b <= ' ' && (b == ' ' || b == '\t' || CsvRecord.isLineBreak(b));
    }

    private boolean isHeader(byte[] bytes, int from, int to) {
        int end = CsvRecord.isLineBreak(bytes[to - 1]) ? to - 1 : to;
        return end - from == header.length && Arrays.equals(bytes, from, end, header, 0, header.length);
    }
}
