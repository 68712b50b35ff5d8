package dev.tidewater.text.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tidewater.BadRecordException;
import java.util.Arrays;

/** JSON's grammar, for what is checked but not converted. Methods take an index and return the one after. */
final class JsonSyntax {
    /** How many objects and arrays may lie within one another, the message's own included. */
    static final int MAX_DEPTH = 1000;

    private static final byte[] NULL = "null".getBytes(US_ASCII);
    private static final byte[] TRUE = "true".getBytes(US_ASCII);
    private static final byte[] FALSE = "false".getBytes(US_ASCII);
    // These two are not JSON, but Python writes them and they have one meaning.
    private static final byte[] NAN = "NaN".getBytes(US_ASCII);
    private static final byte[] INFINITY = "Infinity".getBytes(US_ASCII);

    // The closing bracket of each open level. It stands in for recursion, so no input can overflow the stack.
    private final byte[] closers = new byte[MAX_DEPTH];

    /** The byte at this index, or zero at the limit. */
    static int peek(byte[] bytes, int at, int limit) {
        return at < limit ? bytes[at] : 0;
    }

    static int skipSpace(byte[] bytes, int from, int limit) {
        int at = from;
        while (at < limit && isSpace(bytes[at])) {
            at++;
        }
        return at;
    }

    static boolean isSpace(int b) {
        return b <= ' ' && (b == ' ' || b == '\n' || b == '\t' || b == '\r');
    }

    /** Passes a key's opening quote. */
    static int openKey(byte[] bytes, int at, int limit) {
        if (peek(bytes, at, limit) != '"') {
            throw new JsonSyntaxException(at, "expected a key in double quotes");
        }
        return at + 1;
    }

    /** Passes the colon after a key, and the white space around it. */
    static int skipColon(byte[] bytes, int from, int limit) {
        int at = skipSpace(bytes, from, limit);
        if (peek(bytes, at, limit) != ':') {
            throw new JsonSyntaxException(at, "expected ':'");
        }
        return skipSpace(bytes, at + 1, limit);
    }

    /** Goes from the start of a member to its value. */
    static int skipKey(byte[] bytes, int at, int limit) {
        return skipColon(bytes, JsonStrings.skip(bytes, openKey(bytes, at, limit), limit), limit);
    }

    /** Checks that only white space follows the message's {@code "object"} or {@code "value"}. */
    static void requireEnd(byte[] bytes, int from, int limit, String what) {
        int end = skipSpace(bytes, from, limit);
        if (end < limit) {
            throw new JsonSyntaxException(end, "text follows the " + what + ", and one message must be one record");
        }
    }

    /**
     * Goes from an opening bracket, or from the end of a member, to the start of the next member. If the closing
     * bracket comes instead, returns the complement of the index after it, which is negative.
     */
    static int nextMember(byte[] bytes, int from, int limit, boolean first, int closer) {
        int at = skipSpace(bytes, first ? from + 1 : from, limit);
        int next = peek(bytes, at, limit);
        if (next == closer) {
            return ~(at + 1);
        }
        if (first) {
            return at;
        }
        if (next != ',') {
            throw new JsonSyntaxException(at, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
        }
        return skipSpace(bytes, at + 1, limit);
    }

    /** Checks a value that lies within this many objects and arrays. */
    int skipValue(byte[] bytes, int from, int limit, int outerDepth) {
        int depth = outerDepth;
        int at = skipSpace(bytes, from, limit);
        while (true) {
            int next = peek(bytes, at, limit);
            boolean opened = next == '{' || next == '[';
            if (!opened) {
                at = next == '"' ? JsonStrings.skip(bytes, at + 1, limit) : skipBare(bytes, at, limit);
            } else if (depth < MAX_DEPTH) {
                closers[depth++] = (byte) (next == '{' ? '}' : ']');
            } else {
                throw new BadRecordException("the message is nested more than " + MAX_DEPTH + " levels deep");
            }
            while (depth > outerDepth && (at = nextMember(bytes, at, limit, opened, closers[depth - 1])) < 0) {
                at = ~at;
                depth--;
                opened = false;
            }
            if (depth == outerDepth) {
                return at;
            }
            if (closers[depth - 1] == '}') {
                at = skipKey(bytes, at, limit);
            }
        }
    }

    static int skipNull(byte[] bytes, int at, int limit) {
        return skipWord(bytes, at, limit, NULL);
    }

    static int skipLetters(byte[] bytes, int from, int limit) {
        int at = from;
        while (at < limit && (bytes[at] | 0x20) >= 'a' && (bytes[at] | 0x20) <= 'z') {
            at++;
        }
        return at;
    }

    /** Checks a number, a boolean or a null. */
    static int skipBare(byte[] bytes, int from, int limit) {
        return switch (peek(bytes, from, limit)) {
            case 'n' -> skipNull(bytes, from, limit);
            case 't' -> skipWord(bytes, from, limit, TRUE);
            case 'f' -> skipWord(bytes, from, limit, FALSE);
            case 'N' -> skipWord(bytes, from, limit, NAN);
            case '-' -> skipUnsigned(bytes, from + 1, limit, "expected a digit");
            default -> skipUnsigned(bytes, from, limit, "expected a value");
        };
    }

    private static int skipUnsigned(byte[] bytes, int from, int limit, String otherwise) {
        int first = peek(bytes, from, limit);
        if (first == 'I') {
            return skipWord(bytes, from, limit, INFINITY);
        }
        int at = skipDigits(bytes, from, limit, otherwise);
        if (first == '0' && at > from + 1) {
            throw new JsonSyntaxException(from, "a number cannot have a leading zero");
        }
        if (peek(bytes, at, limit) == '.') {
            at = skipDigits(bytes, at + 1, limit, "expected a digit");
        }
        if ((peek(bytes, at, limit) | 0x20) == 'e') {
            int sign = peek(bytes, at + 1, limit);
            at = skipDigits(bytes, sign == '+' || sign == '-' ? at + 2 : at + 1, limit, "expected a digit");
        }
        return at;
    }

    private static int skipDigits(byte[] bytes, int from, int limit, String otherwise) {
        int at = from;
        while (at < limit && bytes[at] >= '0' && bytes[at] <= '9') {
            at++;
        }
        if (at == from) {
            throw new JsonSyntaxException(at, otherwise);
        }
        return at;
    }

    private static int skipWord(byte[] bytes, int at, int limit, byte[] word) {
        if (!Arrays.equals(bytes, at, Math.min(limit, at + word.length), word, 0, word.length)) {
            throw new JsonSyntaxException(at, "expected a value");
        }
        return at + word.length;
    }
}
