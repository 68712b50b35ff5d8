package dev.tidewater.parquet.internal;

import java.util.Arrays;

/** A dictionary of byte arrays. A key is the PLAIN form, length and all, and is hashed and compared by words. */
final class BinaryDictionary extends Dictionary {
    private static final int PAIR = 2 * Long.BYTES;
    private static final int SLOTS_PER_ENTRY = 4;
    private static final int BLOCK = 128;
    private static final int CACHE_LINE = 64;
    private static final int CACHED_BYTES = 64 * 1024;
    // By length, the bits of a short key in its two words.
    private static final long[] FIRST_MASKS = masks(0);
    private static final long[] SECOND_MASKS = masks(Long.BYTES);

    // A slot is zero, or an id plus one in the bits that index the table, and the entry's hash in the bits above them.
    // At most a quarter are taken, so that most lookups end at the first.
    private int[] slots = new int[INITIAL_SLOTS];
    private int[] starts = new int[INITIAL_SLOTS / SLOTS_PER_ENTRY];
    // For each entry, the last page that used it.
    private int[] lastPages = new int[starts.length];
    private int pages;
    // How many bytes all entries start with, as URLs do. Bounds need not compare them.
    private int commonPrefix = Integer.MAX_VALUE;
    private int entriesInPrefix;
    // Read by nothing; it keeps the JIT from dropping the loads that warm the cache.
    @SuppressWarnings("unused")
    private int warmed;

    @Override
    boolean encode(Values values, int[] ids, int maxBytes) {
        byte[] page = values.plain.array;
        int position = Values.START;
        for (int from = 0; from < values.count && position > 0; from += BLOCK) {
            int to = Math.min(values.count, from + BLOCK);
            hashAll(page, position, ids, from, to);
            if (entries.size > CACHED_BYTES) {
                warm(ids, from, to);
            }
            position = replaceHashesWithIds(page, position, ids, from, to, maxBytes);
        }
        return position > 0;
    }

    private void hashAll(byte[] page, int start, int[] hashes, int from, int to) {
        int position = start;
        for (int i = from; i < to; i++) {
            int length = Integer.BYTES + Bytes.intAt(page, position);
            hashes[i] = hash(page, position, length);
            position += length;
        }
    }

    // Touches each value's likely entry. With no branch between them, the cache misses overlap.
    private void warm(int[] hashes, int from, int to) {
        byte[] known = entries.array;
        int mask = slots.length - 1;
        int sum = 0;
        for (int i = from; i < to; i++) {
            int id = Math.max((slots[hashes[i] & mask] & mask) - 1, 0);
            sum += known[starts[id]] + known[Math.min(starts[id] + CACHE_LINE, known.length - 1)];
        }
        warmed = sum;
    }

    // Returns the position after these values, or -1 if the entries would outgrow the limit.
    private int replaceHashesWithIds(byte[] page, int start, int[] ids, int from, int to, int maxBytes) {
        int position = start;
        for (int i = from; i < to; i++) {
            int length = Integer.BYTES + Bytes.intAt(page, position);
            int id = find(page, position, length, ids[i]);
            if (id < 0) {
                if (length > maxBytes - entries.size) {
                    return -1;
                }
                id = add(page, position, length, ids[i]);
            }
            ids[i] = id;
            position += length;
        }
        return position;
    }

    private int hash(byte[] page, int start, int length) {
        long first = Bytes.longAt(page, start);
        long second = Bytes.longAt(page, start + Long.BYTES);
        if (length <= PAIR) {
            return spread(fold(first & FIRST_MASKS[length], second & SECOND_MASKS[length], seed));
        }
        // The last pair overlaps the one before it, and so needs no mask.
        int last = start + length - PAIR;
        long hash = fold(first, second, seed);
        int position = start;
        do {
            position = Math.min(position + PAIR, last);
            hash = fold(Bytes.longAt(page, position), Bytes.longAt(page, position + Long.BYTES), hash);
        } while (position != last);
        return spread(hash);
    }

    private static int spread(long hash) {
        return (int) (hash * GOLDEN_RATIO >>> Integer.SIZE);
    }

    private long fold(long first, long second, long hash) {
        return mix(first ^ seed, second ^ hash ^ GOLDEN_RATIO);
    }

    private int find(byte[] page, int start, int length, int hash) {
        int[] table = slots;
        int mask = table.length - 1;
        for (int slot = hash; table[slot & mask] != 0; slot++) {
            int entry = table[slot & mask];
            int id = (entry & mask) - 1;
            if (((entry ^ hash) & ~mask) == 0 && matches(page, start, length, starts[id])) {
                return id;
            }
        }
        return -1;
    }

    private boolean matches(byte[] page, int start, int length, int entry) {
        byte[] known = entries.array;
        if (length > PAIR) {
            return length <= entries.size - entry
                    && Arrays.equals(page, start, start + length, known, entry, entry + length);
        }
        long first = difference(page, start, known, entry) & FIRST_MASKS[length];
        long second = difference(page, start + Long.BYTES, known, entry + Long.BYTES) & SECOND_MASKS[length];
        return (first | second) == 0;
    }

    private static long difference(byte[] left, int leftIndex, byte[] right, int rightIndex) {
        return Bytes.longAt(left, leftIndex) ^ Bytes.longAt(right, rightIndex);
    }

    private static long[] masks(int offset) {
        long[] masks = new long[PAIR + 1];
        for (int length = offset + 1; length <= PAIR; length++) {
            masks[length] = -1L >>> Byte.SIZE * Math.max(offset + Long.BYTES - length, 0);
        }
        return masks;
    }

    private int add(byte[] page, int start, int length, int hash) {
        if (count == starts.length) {
            grow();
        }
        starts[count] = entries.size;
        entries.write(page, start, length);
        place(count, hash);
        return count++;
    }

    private void grow() {
        starts = Arrays.copyOf(starts, count * 2);
        lastPages = Arrays.copyOf(lastPages, count * 2);
        slots = new int[starts.length * SLOTS_PER_ENTRY];
        int[] hashes = new int[count];
        hashAll(entries.array, 0, hashes, 0, count);
        for (int id = 0; id < count; id++) {
            place(id, hashes[id]);
        }
    }

    private void place(int id, int hash) {
        int mask = slots.length - 1;
        int slot = hash;
        while (slots[slot & mask] != 0) {
            slot++;
        }
        slots[slot & mask] = (hash & ~mask) | (id + 1);
    }

    @Override
    void summarize(Values values, int[] ids, Summary page) {
        // Entries in order are kinder to the cache, unless they far outnumber the page's values.
        int used = count / 8 < values.count ? sortDistinct(ids, values.count) : values.count;
        shortenCommonPrefix();
        BinaryBounds bounds = new BinaryBounds(entries.array, starts[ids[0]], commonPrefix);
        for (int i = 0; i < used; i++) {
            bounds.include(starts[ids[i]]);
        }
        bounds.copyTo(page);
    }

    // Moves the distinct ids to the front, in order, and returns how many there are.
    private int sortDistinct(int[] ids, int length) {
        markUsed(ids, length, ++pages);
        int distinct = 0;
        for (int id = 0; id < count; id++) {
            ids[distinct] = id;
            // One for this page and zero for an earlier one. A branch would be taken at random.
            distinct += (pages - 1 - lastPages[id]) >>> (Integer.SIZE - 1);
        }
        return distinct;
    }

    private void markUsed(int[] ids, int length, int page) {
        for (int i = 0; i < length; i++) {
            lastPages[ids[i]] = page;
        }
    }

    private void shortenCommonPrefix() {
        byte[] known = entries.array;
        for (; entriesInPrefix < count && commonPrefix > 0; entriesInPrefix++) {
            int start = starts[entriesInPrefix] + Integer.BYTES;
            int length = Math.min(commonPrefix, Bytes.intAt(known, starts[entriesInPrefix]));
            int same = Arrays.mismatch(known, Integer.BYTES, Integer.BYTES + length, known, start, start + length);
            commonPrefix = same < 0 ? length : same;
        }
    }

    @Override
    long retainedBytes() {
        return entries.array.length + (long) Integer.BYTES * slots.length + 2L * Integer.BYTES * starts.length;
    }
}
