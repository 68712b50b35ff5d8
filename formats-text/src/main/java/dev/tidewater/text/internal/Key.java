package dev.tidewater.text.internal;

import dev.tidewater.value.Words;
import org.jspecify.annotations.Nullable;

/**
 * A key of a JSON object, and what followed its value last time.
 *
 * <p>The <em>gap</em> is all the text from the end of one value to the start of the next, such as {@code , "url": }.
 * The same gap always means the same key, so comparing it checks the syntax and finds the field at once, whatever the
 * producer's white space and escapes. An object's opening brace is a key too, and so is its closing one.
 */
final class Key {
    private static final int HEAD_BYTES = 2 * Long.BYTES;
    private static final int MAX_GAP_BYTES = 256;
    private static final long[] NO_WORDS = {};

    /** The field that the key names exactly. */
    final @Nullable JsonField field;
    /** The field that the key names only if case is ignored. */
    final @Nullable JsonField caseVariantOf;

    Key next = this;
    int gapLength;

    // Masked words cannot equal a word with bits outside the mask, so nothing is predicted at first.
    private long first = -1;
    private long firstMask;
    private long second;
    private long secondMask;
    private long[] rest = NO_WORDS;

    Key(@Nullable JsonField field, @Nullable JsonField caseVariantOf) {
        this.field = field;
        this.caseVariantOf = caseVariantOf;
    }

    /** Whether the last gap stands here again. A gap has no zero byte, so it cannot match past the limit. */
    boolean gapRepeats(byte[] bytes, int at, int limit) {
        long difference = ((Words.get(bytes, at, limit) & firstMask) ^ first)
                | ((Words.get(bytes, at + Long.BYTES, limit) & secondMask) ^ second);
        return difference == 0 && (gapLength <= HEAD_BYTES || restRepeats(bytes, at, limit));
    }

    /** Takes note that this gap led to that key. */
    void followedBy(Key key, byte[] bytes, int from, int to, int limit) {
        next = key;
        gapLength = to - from;
        firstMask = mask(gapLength);
        secondMask = mask(gapLength - Long.BYTES);
        first = Words.get(bytes, from, limit) & firstMask;
        second = Words.get(bytes, from + Long.BYTES, limit) & secondMask;
        if (gapLength > HEAD_BYTES) {
            rememberRest(bytes, from, to);
        }
    }

    /** Takes over another key's gap and what it led to, unless the gap is a long one. */
    void followedLike(Key other) {
        if (other.gapLength <= HEAD_BYTES) {
            next = other.next;
            gapLength = other.gapLength;
            first = other.first;
            firstMask = other.firstMask;
            second = other.second;
            secondMask = other.secondMask;
        }
    }

    /** Predicts nothing from now on. */
    void forgetGap() {
        firstMask = 0;
        first = -1;
    }

    /** The bits of a word's first bytes, for any count, without a branch. */
    static long mask(int bytes) {
        int excess = Long.BYTES - bytes;
        long all = -1L >>> (excess & ~(excess >> 31)) * Byte.SIZE;
        return all & -bytes >> 31;
    }

    private void rememberRest(byte[] bytes, int from, int to) {
        if (gapLength > MAX_GAP_BYTES) {
            forgetGap();
            return;
        }
        if (rest.length * Long.BYTES < gapLength - HEAD_BYTES) {
            rest = new long[gapLength / Long.BYTES];
        }
        for (int i = 0, end = to; end > from + HEAD_BYTES; i++, end -= Long.BYTES) {
            rest[i] = Words.get(bytes, end - Long.BYTES);
        }
    }

    /** Compares backwards from the gap's end, so that the last word overlaps the head and needs no mask. */
    private boolean restRepeats(byte[] bytes, int from, int limit) {
        if (gapLength > limit - from) {
            return false;
        }
        int end = from + gapLength;
        int i = 0;
        do {
            end -= Long.BYTES;
            if (rest[i++] != Words.get(bytes, end)) {
                return false;
            }
        } while (end > from + HEAD_BYTES);
        return true;
    }
}
