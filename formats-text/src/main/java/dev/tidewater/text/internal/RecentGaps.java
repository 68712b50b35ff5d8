package dev.tidewater.text.internal;

import dev.tidewater.value.Words;
import org.jspecify.annotations.Nullable;

/** The gaps that one struct has had, found by their text, for when the order of keys is no guide. */
final class RecentGaps {
    private static final int MIN_SLOTS = 256;
    private static final int MAX_SLOTS = 8192;
    private static final int SLOTS_PER_FIELD = 32;
    private static final long FIRST_FACTOR = 0x9E3779B97F4A7C15L;
    private static final long SECOND_FACTOR = 0xC2B2AE3D27D4EB4FL;

    private final @Nullable Key[] slots;
    private final int shift;

    RecentGaps(int fields) {
        int count = Integer.highestOneBit(
                Math.max(MIN_SLOTS, Math.min(fields, MAX_SLOTS / SLOTS_PER_FIELD) * SLOTS_PER_FIELD));
        slots = new Key[2 * count];
        shift = Long.SIZE - Integer.numberOfTrailingZeros(count);
    }

    /**
     * Returns the one key that may hold the gap that starts here; {@link Key#gapRepeats} tells whether it does. Gaps
     * that open an object are kept apart from the others, since neither is valid in the other's place.
     */
    Key slotFor(byte[] bytes, int at, int limit, boolean opening) {
        long first = Words.get(bytes, at, limit);
        long second = Words.get(bytes, at + Long.BYTES, limit);
        long firstColon = Words.firstEqual(first, ':');
        long secondColon = Words.firstEqual(second, ':');
        // Each mask ends at its word's first colon. A collision only costs the parsing of a gap, so there is no seed.
        long firstMask = firstColon ^ (firstColon - 1);
        long secondMask = (secondColon ^ (secondColon - 1)) & ((~firstColon & (firstColon - 1)) >> (Long.SIZE - 1));
        long hash = (first & firstMask) * FIRST_FACTOR + (second & secondMask) * SECOND_FACTOR;
        int slot = 2 * (int) (hash >>> shift) + (opening ? 1 : 0);
        Key key = slots[slot];
        if (key == null) {
            key = new Key(null, null);
            slots[slot] = key;
        }
        return key;
    }
}
