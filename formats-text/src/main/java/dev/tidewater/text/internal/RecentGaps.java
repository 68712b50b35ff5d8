package dev.tidewater.text.internal;

import dev.tidewater.value.Hashes;
import dev.tidewater.value.Words;
import org.jspecify.annotations.Nullable;

/** The short gaps that one struct has had, found by their text, for when the order of keys is no guide. */
final class RecentGaps {
    private static final int SLOTS = 256;

    private final @Nullable Key[] slots = new Key[2 * SLOTS];

    /**
     * Returns the one key that may hold the gap that starts here; {@link Key#gapRepeats} tells whether it does. Gaps
     * that open an object are kept apart from the others, since neither is valid in the other's place.
     */
    Key slotFor(byte[] bytes, int at, int limit, boolean opening) {
        long first = Words.get(bytes, at, limit);
        long second = Words.get(bytes, at + Long.BYTES, limit);
        int length = Words.bytesBefore(Words.firstEqual(first, ':'), Words.firstEqual(second, ':'));
        long hash = Hashes.of((first & Key.mask(length)) + 31 * (second & Key.mask(length - Long.BYTES)));
        int slot = ((int) hash & (SLOTS - 1)) + (opening ? SLOTS : 0);
        Key key = slots[slot];
        if (key == null) {
            key = new Key(null, null);
            slots[slot] = key;
        }
        return key;
    }
}
