package dev.tidewater.text.internal;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.Words;
import java.util.HexFormat;

/** Reads JSON strings a word at a time. Each method starts just after the opening quote. */
final class JsonStrings {
    private static final int PAIR = 2 * Long.BYTES;
    // Two words may be written past the value's end, and the column keeps its slack beyond that.
    private static final int HEADROOM = PAIR + BytesColumn.SLACK;
    private static final int UNICODE_ESCAPE_LENGTH = 6;

    private JsonStrings() {}

    /** Returns the index of the first quote, backslash, control character or byte outside ASCII, or else the limit. */
    static int plainEnd(byte[] bytes, int from, int limit) {
        int at = from;
        long marks;
        while ((marks = special(Words.get(bytes, at, limit))) == 0) {
            at += Long.BYTES;
        }
        return at + Words.bytesBefore(marks);
    }

    /** Checks a string, and returns the index after its closing quote. */
    static int skip(byte[] bytes, int from, int limit) {
        int at = plainEnd(bytes, from, limit);
        while (at == limit || bytes[at] != '"') {
            boolean escape = at < limit && bytes[at] == '\\';
            if (escape) {
                unescape(bytes, at, limit);
            }
            at = plainEnd(bytes, escape ? at + escapeLength(bytes, at) : nonAsciiEnd(bytes, at, limit), limit);
        }
        return at + 1;
    }

    /** Appends the text that a string stands for, and returns the index after its closing quote. */
    static int append(BytesColumn column, byte[] bytes, int from, int limit) {
        byte[] output = column.bytes();
        int end = column.nextStart();
        int at = from;
        while (true) {
            if (end > output.length - HEADROOM) {
                output = column.reserve(end - column.nextStart() + PAIR);
            }
            long first = Words.get(bytes, at, limit);
            long second = Words.get(bytes, at + Long.BYTES, limit);
            Words.set(output, end, first);
            Words.set(output, end + Long.BYTES, second);
            long firstMarks = special(first);
            long secondMarks = special(second);
            if ((firstMarks | secondMarks) == 0) {
                at += PAIR;
                end += PAIR;
                continue;
            }
            int plain = Words.bytesBefore(firstMarks, secondMarks);
            at += plain;
            end += plain;
            byte stop = output[end];
            if (stop == '"') {
                column.endRow(end);
                return at + 1;
            }
            long next = stop == '\\'
                    ? copyEscape(output, end, bytes, at, limit)
                    : copyNonAscii(column, end, bytes, at, limit);
            output = column.bytes();
            at = (int) next;
            end = (int) (next >>> Integer.SIZE);
        }
    }

    /** Marks the first byte that ends a plain run. The zeros that stand for bytes past the limit are among them. */
    private static long special(long word) {
        // Flipping this bit puts the quote at 0x20, next to the control characters, so one subtraction finds them all.
        long quoteOrControl = (word ^ 0x02 * Words.EACH_BYTE) - 0x21 * Words.EACH_BYTE;
        long backslash = (word ^ '\\' * Words.EACH_BYTE) - Words.EACH_BYTE;
        return (quoteOrControl | backslash | word) & Words.HIGH_BITS;
    }

    /** Where to go on writing and reading, in one value. */
    private static long cursors(int end, int at) {
        return (long) end << Integer.SIZE | at;
    }

    private static long copyNonAscii(BytesColumn column, int end, byte[] bytes, int at, int limit) {
        int length = nonAsciiEnd(bytes, at, limit) - at;
        byte[] output = column.reserve(end - column.nextStart() + length);
        for (int i = 0; i < length; i += Long.BYTES) {
            Words.set(output, end + i, Words.get(bytes, at + i, limit));
        }
        return cursors(end + length, at + length);
    }

    /** Returns the end of a run of characters outside ASCII, and refuses whatever else may have ended a plain run. */
    private static int nonAsciiEnd(byte[] bytes, int from, int limit) {
        if (from == limit || bytes[from] >= 0) {
            throw new JsonSyntaxException(
                    from, from == limit ? "expected a closing quote" : "a control character must be escaped");
        }
        int at = from;
        do {
            int end = Utf8.characterEnd(bytes, at, limit);
            if (end == Utf8.INVALID) {
                throw new JsonSyntaxException(at, "the text is not valid UTF-8");
            }
            at = end;
        } while (at < limit && bytes[at] < 0);
        return at;
    }

    private static long copyEscape(byte[] output, int end, byte[] bytes, int at, int limit) {
        int character = unescape(bytes, at, limit);
        int next = at + escapeLength(bytes, at);
        if (Character.isSurrogate((char) character)) {
            char low = next < limit && bytes[next] == '\\' ? unescape(bytes, next, limit) : 0;
            if (!Character.isSurrogatePair((char) character, low)) {
                throw new JsonSyntaxException(at, "half of a surrogate pair is no character");
            }
            character = Character.toCodePoint((char) character, low);
            next += UNICODE_ESCAPE_LENGTH;
        }
        return cursors(encode(character, output, end), next);
    }

    private static int escapeLength(byte[] bytes, int at) {
        return bytes[at + 1] == 'u' ? UNICODE_ESCAPE_LENGTH : 2;
    }

    private static char unescape(byte[] bytes, int at, int limit) {
        int letter = at + 1 < limit ? bytes[at + 1] : 0;
        return switch (letter) {
            case '"', '\\', '/' -> (char) letter;
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'u' -> codeUnit(bytes, at, limit);
            default -> throw new JsonSyntaxException(at, "a backslash must start an escape");
        };
    }

    private static char codeUnit(byte[] bytes, int at, int limit) {
        int unit = 0;
        for (int i = at + 2; i < at + UNICODE_ESCAPE_LENGTH; i++) {
            if (i >= limit || !HexFormat.isHexDigit(bytes[i])) {
                throw new JsonSyntaxException(at, "expected four hexadecimal digits");
            }
            unit = unit << 4 | HexFormat.fromHexDigit(bytes[i]);
        }
        return (char) unit;
    }

    private static int encode(int character, byte[] output, int from) {
        if (character < 0x80) {
            output[from] = (byte) character;
            return from + 1;
        }
        int continuations = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
        output[from] = (byte) (0xFF80 >> continuations | character >> 6 * continuations);
        for (int i = 1; i <= continuations; i++) {
            output[from + i] = (byte) (0x80 | (character >> 6 * (continuations - i) & 0x3F));
        }
        return from + continuations + 1;
    }
}
