package dev.tidewater.parquet.internal;

/** A dictionary of four- or eight-byte values, told apart by their bits. */
final class NumberDictionary extends Dictionary {
    private final int width;
    private final long mask;
    // Each slot is an id plus one, or zero. At most a quarter are taken, so that most lookups end at the first.
    private int[] slots = new int[INITIAL_SLOTS];

    NumberDictionary(int width) {
        this.width = width;
        this.mask = -1L >>> (Long.SIZE - width * Byte.SIZE);
    }

    @Override
    boolean encode(Values values, int[] ids, int maxBytes) {
        byte[] page = values.plain.array;
        int valueCount = values.count;
        for (int i = 0; i < valueCount; i++) {
            long key = Bytes.longAt(page, Values.START + i * width) & mask;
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
        int slot = (int) mix(key ^ seed, GOLDEN_RATIO) & (table.length - 1);
        while (table[slot] != 0 && keyOf(table[slot] - 1) != key) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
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
