package dev.tidewater.internal.expression;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import java.util.Arrays;

/** One string of a column, as UTF-8. A search by bytes is safe, since no character's bytes lie within another's. */
record Slice(byte[] bytes, int start, int end) {
    static final int ABSENT = -1;

    static Slice of(Column column, int row) {
        BytesColumn text = (BytesColumn) column;
        return new Slice(text.bytes(), text.start(row), text.end(row));
    }

    int size() {
        return end - start;
    }

    Slice between(int from, int to) {
        return new Slice(bytes, from, to);
    }

    int characters() {
        int count = 0;
        for (int at = start; at < end; at++) {
            count += startsCharacter(at) ? 1 : 0;
        }
        return count;
    }

    /** The index after so many characters from this one, or the end. */
    int skip(int from, long characters) {
        int at = from;
        for (long left = characters; left > 0 && at < end; left--) {
            do {
                at++;
            } while (at < end && !startsCharacter(at));
        }
        return at;
    }

    /** The start of the character that ends at this index. */
    int before(int index) {
        int at = index - 1;
        while (!startsCharacter(at)) {
            at--;
        }
        return at;
    }

    boolean has(Slice part, int at) {
        return at >= start
                && part.size() <= end - at
                && Arrays.equals(bytes, at, at + part.size(), part.bytes, part.start, part.end);
    }

    int indexOf(Slice part, int from) {
        if (part.size() == 0) {
            return from;
        }
        byte first = part.bytes[part.start];
        for (int at = from; at <= end - part.size(); at++) {
            if (bytes[at] == first && has(part, at)) {
                return at;
            }
        }
        return ABSENT;
    }

    void appendTo(Column output) {
        ((BytesColumn) output).append(bytes, start, size());
    }

    /** Adds this to an unfinished value of so many bytes, and returns its new length. */
    int addTo(Column output, int length) {
        BytesColumn text = (BytesColumn) output;
        System.arraycopy(bytes, start, text.reserve(length + size()), text.nextStart() + length, size());
        return length + size();
    }

    /** Completes a value that {@link #addTo} began. */
    static void finish(Column output, int length) {
        BytesColumn text = (BytesColumn) output;
        text.endRow(text.nextStart() + length);
    }

    private boolean startsCharacter(int at) {
        return bytes[at] >= (byte) 0xC0;
    }
}
