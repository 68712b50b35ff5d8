package dev.tidewater.internal.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;

/** Moves strings in and out of columns. */
public final class Texts {
    private static final int FIRST_BEYOND_ASCII = 0x80;

    private Texts() {}

    /** A row's string. For ASCII this is one check and one copy, both intrinsics. */
    public static String get(Column column, int row) {
        BytesColumn text = (BytesColumn) column;
        return new String(text.bytes(), text.start(row), text.end(row) - text.start(row), UTF_8);
    }

    /**
     * Appends a string. ASCII goes straight into the column.
     *
     * @throws BadRecordException for half of a surrogate pair, which UTF-8 cannot hold
     */
    public static void append(Column column, String value) {
        BytesColumn text = (BytesColumn) column;
        int length = value.length();
        int start = text.nextStart();
        byte[] bytes = text.reserve(length);
        for (int i = 0; i < length; i++) {
            char next = value.charAt(i);
            if (next >= FIRST_BEYOND_ASCII) {
                appendEncoded(text, value, i);
                return;
            }
            bytes[start + i] = (byte) next;
        }
        text.endRow(start + length);
    }

    private static void appendEncoded(BytesColumn text, String value, int from) {
        int at = from;
        while (at < value.length()) {
            int point = value.codePointAt(at);
            if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
                throw new BadRecordException("a string has half of a surrogate pair at index " + at);
            }
            at += Character.charCount(point);
        }
        byte[] encoded = value.getBytes(UTF_8);
        text.append(encoded, 0, encoded.length);
    }
}
