package dev.tidewater.parquet.internal;

/** A dictionary of four- or eight-byte values, told apart by their bits. */
final class NumberDictionary extends Dictionary {
    private static final int BLOCK = 256;

    private final int width;
    private final long mask;
    // Each slot is an id plus one, or zero. At most a quarter are taken, so that most lookups end at the first.
    private int[] slots = new int[INITIAL_SLOTS];

    NumberDictionary(int width) {
        this.width = width;
        this.mask = -1L >>> (Long.SIZE - width * Byte.SIZE);
        // Guesses read the first entry even before there is one.
        entries.reserve(width);
    }

    @Override
    boolean encode(Values values, int[] ids, int maxBytes) {
        byte[] page = values.plain.array;
        int[] misses = new int[BLOCK];
        for (int from = 0; from < values.count; from += BLOCK) {
            int to = Math.min(values.count, from + BLOCK);
            guess(page, ids, from, to);
            int missed = listMisses(ids, from, to, misses);
            if (!findAll(page, ids, misses, missed, maxBytes)) {
                return false;
            }
        }
        return true;
    }

    // Looks at each value's first slot only, and gives it -1 if that was not enough. With no branch between them, the
    // cache misses overlap.
    private void guess(byte[] page, int[] ids, int from, int to) {
        int[] table = slots;
        for (int i = from; i < to; i++) {
            ids[i] = table[firstSlot(keyAt(page, i))] - 1;
        }
        for (int i = from; i < to; i++) {
            int id = ids[i];
            long difference = keyOf(id & ~(id >> (Integer.SIZE - 1))) ^ keyAt(page, i);
            ids[i] = id | (int) ((difference | -difference) >> (Long.SIZE - 1));
        }
    }

    private static int listMisses(int[] ids, int from, int to, int[] misses) {
        int missed = 0;
        for (int i = from; i < to; i++) {
            misses[missed] = i;
            missed += ids[i] >>> (Integer.SIZE - 1);
        }
        return missed;
    }

    private boolean findAll(byte[] page, int[] ids, int[] misses, int missed, int maxBytes) {
        for (int miss = 0; miss < missed; miss++) {
            int i = misses[miss];
            long key = keyAt(page, i);
            int slot = find(key);
            int id = slots[slot] - 1;
            if (id < 0) {
                if (entries.size + width > maxBytes) {
                    return false;
                }
                id = add(key, slot);
            }
            ids[i] = id;
        }
        return true;
    }

    // The slot that holds the key, or the empty one where it belongs.
    private int find(long key) {
        int[] table = slots;
        int slot = firstSlot(key);
        while (table[slot] != 0 && keyOf(table[slot] - 1) != key) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }

    private int firstSlot(long key) {
        return (int) mix(key ^ seed, GOLDEN_RATIO) & (slots.length - 1);
    }

    private long keyAt(byte[] page, int index) {
        return Bytes.longAt(page, Values.START + index * width) & mask;
    }

    private long keyOf(int id) {
        return Bytes.longAt(entries.array, id * width) & mask;
    }

    private int add(long key, int slot) {
        Bytes.putLong(entries.reserve(width), entries.size, key);
        entries.size += width;
        slots[slot] = ++count;
        if (count > slots.length / 4) {
            slots = new int[slots.length * 2];
            for (int id = 0; id < count; id++) {
                slots[find(keyOf(id))] = id + 1;
            }
        }
        return count - 1;
    }

    @Override
    long retainedBytes() {
        return entries.array.length + (long) Integer.BYTES * slots.length;
    }
}
