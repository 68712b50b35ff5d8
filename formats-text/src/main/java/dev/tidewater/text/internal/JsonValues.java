package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.value.Utf8;

/**
 * Each object is a record, however many lines it takes, whether it stands alone or in a top-level array. Only brackets
 * and quotes are followed here; the decoder checks all else.
 */
final class JsonValues implements Framing {
    private Place place = Place.OUTSIDE;

    private enum Place {
        OUTSIDE,
        AFTER_BRACKET,
        AFTER_ELEMENT,
        AFTER_COMMA
    }

    @Override
    public int end(byte[] bytes, int from, int limit) {
        if (from == limit) {
            return INCOMPLETE;
        }
        if (bytes[from] != '{') {
            return from + 1;
        }
        int depth = 0;
        boolean inString = false;
        int at = from;
        while (at < limit) {
            byte b = bytes[at++];
            if (b == '"') {
                inString = !inString;
            } else if (inString) {
                at += b == '\\' ? 1 : 0;
            } else if (b == '{') {
                depth++;
            } else if (b == '}' && --depth == 0) {
                return at;
            }
        }
        return INCOMPLETE;
    }

    @Override
    public boolean isRecord(byte[] bytes, int from, int to) {
        byte first = bytes[from];
        if (JsonSyntax.skipSpace(bytes, from, to) == to) {
            return false;
        }
        if (first == '{' && place != Place.AFTER_ELEMENT) {
            place = place == Place.OUTSIDE ? Place.OUTSIDE : Place.AFTER_ELEMENT;
        } else if (first == '[' && place == Place.OUTSIDE) {
            place = Place.AFTER_BRACKET;
        } else if (first == ',' && place == Place.AFTER_ELEMENT) {
            place = Place.AFTER_COMMA;
        } else if (first == ']' && (place == Place.AFTER_ELEMENT || place == Place.AFTER_BRACKET)) {
            place = Place.OUTSIDE;
        } else {
            throw new BadRecordException("expected "
                    + (place == Place.AFTER_ELEMENT ? "a comma or the end of the array" : "a JSON object")
                    + ", but found " + Utf8.quote(bytes, from, to));
        }
        return first == '{';
    }

    @Override
    public void checkEnd() {
        if (place != Place.OUTSIDE) {
            throw new BadRecordException("the file is cut off: its array never closes");
        }
    }
}
