package dev.tidewater.value;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Checks UTF-8 by RFC 3629: no overlong forms, no surrogates, nothing above U+10FFFF. */
public final class Utf8 {
    /** What {@link #characterEnd} returns for bytes that are no character. */
    public static final int INVALID = -1;

    private static final int EXCERPT_BYTES = 60;
    private static final int BYTE_ORDER_MARK_BYTES = 3;

    private Utf8() {}

    /** Returns the index of the first byte that starts no valid character, or {@code to} if all is well. */
    public static int validUntil(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to) {
            long high = Words.get(bytes, at, to) & Words.HIGH_BITS;
            if (high == 0) {
                at += Long.BYTES;
                continue;
            }
            at += Words.bytesBefore(high);
            do {
                int end = characterEnd(bytes, at, to);
                if (end == INVALID) {
                    return at;
                }
                at = end;
            } while (at < to && bytes[at] < 0);
        }
        return to;
    }

    /** Returns the end of the character that starts with a byte outside ASCII, or {@link #INVALID}. */
    public static int characterEnd(byte[] bytes, int at, int limit) {
        int lead = bytes[at] & 0xFF;
        if (lead < 0xC2 || limit - at < 2 || !isContinuation(bytes[at + 1])) {
            return INVALID;
        }
        if (lead < 0xE0) {
            return at + 2;
        }
        if (limit - at < 3 || !isContinuation(bytes[at + 2])) {
            return INVALID;
        }
        // The first two bytes alone tell the overlong forms, the surrogates and what is too large.
        int prefix = lead << 8 | (bytes[at + 1] & 0xFF);
        if (lead < 0xF0) {
            return prefix < 0xE0A0 || (prefix & 0xFFE0) == 0xEDA0 ? INVALID : at + 3;
        }
        boolean valid = prefix >= 0xF090 && prefix <= 0xF48F && limit - at >= 4 && isContinuation(bytes[at + 3]);
        return valid ? at + 4 : INVALID;
    }

    /** Returns where the text starts, which is after its byte-order mark if it has one. */
    public static int skipByteOrderMark(byte[] bytes, int from, int to) {
        boolean marked = to - from >= BYTE_ORDER_MARK_BYTES
                && bytes[from] == (byte) 0xEF
                && bytes[from + 1] == (byte) 0xBB
                && bytes[from + 2] == (byte) 0xBF;
        return marked ? from + BYTE_ORDER_MARK_BYTES : from;
    }

    /** Returns any bytes as they read in an error: on one line, in quotes, and cut short if they are long. */
    public static String quote(byte[] bytes, int from, int to) {
        StringBuilder text = new StringBuilder("\"");
        int at = from;
        while (at < to && at - from < EXCERPT_BYTES) {
            int end = bytes[at] < 0 ? characterEnd(bytes, at, to) : bytes[at] < ' ' ? INVALID : at + 1;
            if (end == INVALID) {
                text.append(String.format("\\x%02X", bytes[at++]));
            } else {
                text.append(new String(bytes, at, end - at, UTF_8));
                at = end;
            }
        }
        return text + (at < to ? "...\" (" + (to - from) + " bytes)" : "\"");
    }

    private static boolean isContinuation(byte b) {
        return b < (byte) 0xC0;
    }
}
