package dev.tidewater.parquet.internal;

import java.util.Arrays;

/** A dictionary of byte arrays. A key is the PLAIN form, length and all, and is hashed and compared by words. */
final class BinaryDictionary extends Dictionary {
    private static final int PAIR = 2 * Long.BYTES;
    private static final int BLOCK = 128;
    private static final int CACHE_LINE = 64;
    private static final int CACHED_BYTES = 64 * 1024;

    // Each slot is a hash in the high half and an id plus one in the low half, or zero.
    private long[] slots = new long[INITIAL_SLOTS];
    private int[] starts = new int[INITIAL_SLOTS / 2];
    // For each entry, the last page that used it.
    private int[] lastPages = new int[INITIAL_SLOTS / 2];
    private int pages;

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
        int sum = 0;
        for (int i = from; i < to; i++) {
            int id = Math.max((int) slots[hashes[i] & (slots.length - 1)] - 1, 0);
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
        long hash = seed;
        int position = start;
        int end = start + length;
        for (; end - position > PAIR; position += PAIR) {
            hash = mix(Bytes.longAt(page, position) ^ seed, Bytes.longAt(page, position + Long.BYTES) ^ hash);
        }
        int rest = end - position;
        long first = Bytes.longAt(page, position) & firstBytes(rest);
        long second = Bytes.longAt(page, position + Long.BYTES) & secondBytes(rest);
        return (int) (mix(first ^ seed, second ^ hash ^ GOLDEN_RATIO) * GOLDEN_RATIO >>> Integer.SIZE);
    }

    private int find(byte[] page, int start, int length, int hash) {
        long[] table = slots;
        for (int slot = hash & (table.length - 1); table[slot] != 0; slot = (slot + 1) & (table.length - 1)) {
            int id = (int) table[slot] - 1;
            if ((int) (table[slot] >>> Integer.SIZE) == hash && matches(page, start, length, starts[id])) {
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
        long first = difference(page, start, known, entry) & firstBytes(length);
        long second = difference(page, start + Long.BYTES, known, entry + Long.BYTES) & secondBytes(length);
        return (first | second) == 0;
    }

    private static long difference(byte[] left, int leftIndex, byte[] right, int rightIndex) {
        return Bytes.longAt(left, leftIndex) ^ Bytes.longAt(right, rightIndex);
    }

    // Masks for a tail of 1 to 16 bytes, without branches, since lengths vary at random.
    private static long firstBytes(int tail) {
        return -1L >>> (Byte.SIZE * Math.max(Long.BYTES - tail, 0));
    }

    private static long secondBytes(int tail) {
        return (-1L >>> (Byte.SIZE * (PAIR - tail))) & ((Long.BYTES - tail) >> (Integer.SIZE - 1));
    }

    private int add(byte[] page, int start, int length, int hash) {
        if (count == starts.length) {
            grow();
        }
        starts[count] = entries.size;
        entries.write(page, start, length);
        place((long) hash << Integer.SIZE | ++count);
        return count - 1;
    }

    private void grow() {
        starts = Arrays.copyOf(starts, count * 2);
        lastPages = Arrays.copyOf(lastPages, count * 2);
        long[] old = slots;
        slots = new long[old.length * 2];
        for (long entry : old) {
            if (entry != 0) {
                place(entry);
            }
        }
    }

    private void place(long entry) {
        int slot = (int) (entry >>> Integer.SIZE) & (slots.length - 1);
        while (slots[slot] != 0) {
            slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = entry;
    }

    @Override
    void summarize(Values values, int[] ids, Summary page) {
        int thisPage = ++pages;
        for (int i = 0; i < values.count; i++) {
            lastPages[ids[i]] = thisPage;
        }
        BinaryBounds bounds = new BinaryBounds(entries.array, starts[ids[0]]);
        // Entries in order are kinder to the cache, unless they far outnumber the page's values.
        boolean inOrder = count / 8 < values.count;
        for (int i = 0; i < (inOrder ? count : values.count); i++) {
            int id = inOrder ? i : ids[i];
            if (lastPages[id] == thisPage) {
                bounds.include(starts[id]);
            }
        }
        bounds.copyTo(page);
    }

    @Override
    long retainedBytes() {
        return entries.array.length + (long) Long.BYTES * slots.length + 2L * Integer.BYTES * starts.length;
    }
}
