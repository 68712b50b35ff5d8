package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.Words;
import org.apache.iceberg.types.Type;

/** Finds the fields of one RFC 4180 record, and holds where they lie until the next. */
final class CsvRecord {
    private final byte separator;
    private final int[] starts;
    private final int[] ends;
    private final Quoting[] quoting;
    private boolean doubledQuote;
    private byte[] unquoted = new byte[0];

    enum Quoting {
        NONE,
        PLAIN,
        /** The field's text still has two quotes for each one. */
        DOUBLED
    }

    CsvRecord(char separator, int capacity) {
        this.separator = (byte) separator;
        this.starts = new int[capacity];
        this.ends = new int[capacity];
        this.quoting = new Quoting[capacity];
    }

    int start(int field) {
        return starts[field];
    }

    int end(int field) {
        return ends[field];
    }

    Quoting quoting(int field) {
        return quoting[field];
    }

    /** Returns the number of fields. Those past the capacity are only counted. */
    int split(byte[] bytes, int from, int to) {
        int count = 0;
        int at = from;
        do {
            boolean quoted = at < to && bytes[at] == '"';
            int start = quoted ? at + 1 : at;
            int end = quoted ? closingQuote(bytes, start, to, count) : unquotedEnd(bytes, start, to, count);
            if (count < starts.length) {
                starts[count] = start;
                ends[count] = end;
                quoting[count] = !quoted ? Quoting.NONE : doubledQuote ? Quoting.DOUBLED : Quoting.PLAIN;
            }
            at = quoted ? skipPadding(bytes, end + 1, to) : end;
            if (at < to && bytes[at] != separator) {
                throw isLineBreak(bytes[at])
                        ? new BadRecordException(
                                "the message has a line break outside quotes, and one message must be one record")
                        : malformed(count, "goes on after its closing quote, with " + Utf8.quote(bytes, at, to));
            }
            count++;
        } while (at++ < to);
        return count;
    }

    /** Appends one field of the record that was split last. */
    void appendTo(Field field, int index, byte[] bytes) {
        if (quoting[index] == Quoting.DOUBLED) {
            appendUndoubled(field, bytes, starts[index], ends[index]);
        } else if (quoting[index] == Quoting.NONE && isEmpty(field, bytes, starts[index], ends[index])) {
            field.appendNull("empty");
        } else {
            field.appendText(bytes, starts[index], ends[index]);
        }
    }

    /** Whether a field of the record that was split last has nothing but padding, in quotes or not. */
    boolean isBlank(int index, byte[] bytes) {
        return skipPadding(bytes, starts[index], ends[index]) == ends[index];
    }

    static boolean isLineBreak(byte b) {
        return b == '\n' || b == '\r';
    }

    /** Returns the index of the first byte that is not a space or a tab, or is the separator. */
    int skipPadding(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && (bytes[at] == ' ' || bytes[at] == '\t') && bytes[at] != separator) {
            at++;
        }
        return at;
    }

    private boolean isEmpty(Field field, byte[] bytes, int from, int to) {
        return skipPadding(bytes, from, to) == to
                && (from == to || field.column.type().typeId() != Type.TypeID.STRING);
    }

    private void appendUndoubled(Field field, byte[] bytes, int from, int to) {
        if (unquoted.length < to - from) {
            unquoted = new byte[Math.max(to - from, unquoted.length + unquoted.length / 2)];
        }
        int length = 0;
        for (int at = from; at < to; at += bytes[at] == '"' ? 2 : 1) {
            unquoted[length++] = bytes[at];
        }
        field.appendText(unquoted, 0, length);
    }

    private int unquotedEnd(byte[] bytes, int from, int to, int field) {
        int text = skipPadding(bytes, from, to);
        if (text < to && bytes[text] == '"') {
            throw malformed(field, "has white space before its opening quote, so the quotes may or may not be text");
        }
        for (int at = text; at < to; at += Long.BYTES) {
            long word = Words.get(bytes, at, to);
            long marks =
                    Words.firstEqual(word, separator) | Words.firstEqual(word, '\n') | Words.firstEqual(word, '\r');
            if (marks != 0) {
                return at + Words.bytesBefore(marks);
            }
        }
        return to;
    }

    private int closingQuote(byte[] bytes, int from, int to, int field) {
        doubledQuote = false;
        int at = from;
        while (at < to) {
            long marks = Words.firstEqual(Words.get(bytes, at, to), '"');
            at += Words.bytesBefore(marks);
            if (marks != 0) {
                if (at + 1 == to || bytes[at + 1] != '"') {
                    return at;
                }
                doubledQuote = true;
                at += 2;
            }
        }
        throw malformed(field, "opens a quote that never closes");
    }

    private static BadRecordException malformed(int field, String problem) {
        return new BadRecordException("field " + (field + 1) + " " + problem);
    }
}
