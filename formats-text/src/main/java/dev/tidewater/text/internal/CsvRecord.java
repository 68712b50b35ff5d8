package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.Words;
import org.apache.iceberg.types.Type;

/** Finds the fields of one RFC 4180 record, and holds where they lie until the next. */
final class CsvRecord {
    /** What {@link #splitLine} returns for a record that it leaves to {@link #split}. */
    static final int NOT_PLAIN = -1;

    private static final int BLOCK_BYTES = Long.SIZE;
    // Moves the lowest bit of each byte into the highest byte.
    private static final long GATHER = 0x0102040810204080L;

    private final byte separator;
    private final int[] starts;
    private final int[] ends;
    private final Quoting[] quoting;
    private boolean doubledQuote;
    private int lineEnd;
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
            int end = quoted ? closingQuote(bytes, start, to) : unquotedEnd(bytes, start, to, count);
            if (quoted && end == to) {
                throw malformed(count, "opens a quote that never closes");
            }
            set(count, start, end, quoted);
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

    /**
     * Finds the fields of a record and its {@link #lineEnd()} in one pass, and returns their number. It gives up near
     * the limit, and at a quote that does not stand at the very edge of a field.
     */
    int splitLine(byte[] bytes, int from, int limit) {
        int count = 0;
        int start = from;
        int quoteEnd = NOT_PLAIN;
        int block = from;
        while (block <= limit - BLOCK_BYTES) {
            int nextBlock = block + BLOCK_BYTES;
            for (long marks = marks(bytes, block); marks != 0; marks &= marks - 1) {
                int at = block + Long.numberOfTrailingZeros(marks);
                byte b = bytes[at];
                if (b == separator || isLineBreak(b)) {
                    if (quoteEnd < start) {
                        set(count++, start, at, false);
                    } else if (quoteEnd == at - 1) {
                        set(count++, start + 1, quoteEnd, true);
                    } else {
                        return NOT_PLAIN;
                    }
                    if (b != separator) {
                        lineEnd = at;
                        return count;
                    }
                    start = at + 1;
                } else if (b == '"') {
                    if (at != start) {
                        return NOT_PLAIN;
                    }
                    quoteEnd = closingQuote(bytes, at + 1, limit);
                    if (quoteEnd - block >= BLOCK_BYTES) {
                        nextBlock = quoteEnd + 1;
                        break;
                    }
                    // Drops the marks within the quotes, and keeps the closing one for the loop to drop.
                    marks &= -1L << quoteEnd - block;
                }
            }
            block = nextBlock;
        }
        return NOT_PLAIN;
    }

    /** The index of the line break that {@link #splitLine} stopped at. */
    int lineEnd() {
        return lineEnd;
    }

    /** Whether an unquoted field of the record that was split last starts with a space. */
    boolean isIndented(int index, byte[] bytes) {
        return quoting[index] == Quoting.NONE && starts[index] < ends[index] && bytes[starts[index]] == ' ';
    }

    /** Takes one space after each separator for a part of it. */
    void dropIndents(byte[] bytes) {
        for (int i = 1; i < starts.length; i++) {
            starts[i] += isIndented(i, bytes) ? 1 : 0;
        }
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
    private int skipPadding(byte[] bytes, int from, int to) {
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

    /** Returns the index of the first quote that is not one of a pair, or {@code to}. */
    int closingQuote(byte[] bytes, int from, int to) {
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
        return to;
    }

    private void set(int field, int start, int end, boolean quoted) {
        if (field < starts.length) {
            starts[field] = start;
            ends[field] = end;
            Quoting kind = !quoted ? Quoting.NONE : doubledQuote ? Quoting.DOUBLED : Quoting.PLAIN;
            // Storing a reference costs more than comparing it.
            if (quoting[field] != kind) {
                quoting[field] = kind;
            }
        }
    }

    /** Sets a bit for each byte of a block that is a separator, a quote or a line break, and for a few others. */
    private long marks(byte[] bytes, int block) {
        long marks = 0;
        for (int i = 0; i < BLOCK_BYTES; i += Long.BYTES) {
            long word = Words.get(bytes, block + i);
            long high =
                    Words.firstEqual(word, separator) | Words.firstEqual(word, '"') | Words.firstBelow(word, '\r' + 1);
            marks |= (high >>> 7) * GATHER >>> 56 << i;
        }
        return marks;
    }

    private static BadRecordException malformed(int field, String problem) {
        return new BadRecordException("field " + (field + 1) + " " + problem);
    }
}
