package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.Words;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A record ends at a line break outside quotes. Rows of nothing but separators and white space are no records, and
 * nor is the header where it comes again, as it does in files that were joined.
 */
final class CsvLines implements Framing {
    /** The fields of the current record, after {@link #split}. */
    final CsvRecord record;

    private final CsvLayout layout;
    private final byte separator;
    private final byte[] header;
    private int fieldsFound;

    CsvLines(CsvLayout layout) {
        this.layout = layout;
        this.separator = (byte) layout.separator();
        this.header = layout.header();
        this.record = new CsvRecord(layout.separator(), layout.names().size());
    }

    @Override
    public int end(byte[] bytes, int from, int limit) {
        fieldsFound = record.splitLine(bytes, from, limit);
        return fieldsFound == CsvRecord.NOT_PLAIN ? endOfAny(bytes, from, limit) : record.lineEnd() + 1;
    }

    /** Finds the fields of the record whose end was asked for last, unless that has found them already. */
    void split(byte[] bytes, int from, int to) {
        int count = fieldsFound == CsvRecord.NOT_PLAIN ? record.split(bytes, from, to) : fieldsFound;
        int width = layout.names().size();
        if (count != width) {
            throw new BadRecordException("the record has " + count + (count == 1 ? " field" : " fields")
                    + ", and should have " + width + ": " + Utf8.quote(bytes, from, to)
                    + (count > width ? ". A value that holds the separator must be in quotes." : ""));
        }
        if (layout.indented()) {
            record.dropIndents(bytes);
        }
    }

    private int endOfAny(byte[] bytes, int from, int limit) {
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
            at = opens ? record.closingQuote(bytes, at + 1, limit) + 1 : at + 1;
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

    @Override
    public boolean endsWithItsLine(byte[] bytes, int from, int to) {
        return IntStream.range(from, to).noneMatch(at -> bytes[at] == '"');
    }

    static boolean isSpace(byte b) {
        return b <= ' ' && (b == ' ' || b == '\t' || CsvRecord.isLineBreak(b));
    }

    private boolean isHeader(byte[] bytes, int from, int to) {
        int end = CsvRecord.isLineBreak(bytes[to - 1]) ? to - 1 : to;
        return end - from == header.length && end > from && Arrays.equals(bytes, from, end, header, 0, header.length);
    }
}
