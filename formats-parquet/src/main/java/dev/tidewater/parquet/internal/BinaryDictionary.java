package dev.tidewater.parquet.internal;

import java.util.Arrays;

/** A dictionary of byte arrays. A key is the PLAIN form, length and all, and is hashed and compared by words. */
final class BinaryDictionary extends Dictionary {
    private static final int PAIR = 2 * Long.BYTES;

    // Each slot is a hash in the high half and an id plus one in the low half, or zero.
    private long[] slots = new long[INITIAL_SLOTS];
    private int[] starts = new int[INITIAL_SLOTS / 2];
    // For each entry, the last page whose bounds took it in.
    private int[] lastPages = new int[INITIAL_SLOTS / 2];
    private int pages;

    @Override
    boolean encode(Values values, int[] ids, int maxBytes) {
        byte[] page = values.plain.array;
        int valueCount = values.count;
        int position = Values.START;
        for (int i = 0; i < valueCount; i++) {
            int length = Integer.BYTES + Bytes.intAt(page, position);
            int hash = hash(page, position, length);
            int id = find(page, position, length, hash);
            if (id < 0) {
                if (length > maxBytes - entries.size) {
                    return false;
                }
                id = add(page, position, length, hash);
            }
            ids[i] = id;
            position += length;
        }
        return true;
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

    // Lengths are in the first word, so a shorter entry fails before anything past its slack is read.
    private boolean matches(byte[] page, int start, int length, int entry) {
        byte[] known = entries.array;
        int i = 0;
        for (; length - i > PAIR; i += PAIR) {
            if ((difference(page, start + i, known, entry + i)
                            | difference(page, start + i + Long.BYTES, known, entry + i + Long.BYTES))
                    != 0) {
                return false;
            }
        }
        long first = difference(page, start + i, known, entry + i) & firstBytes(length - i);
        long second = difference(page, start + i + Long.BYTES, known, entry + i + Long.BYTES) & secondBytes(length - i);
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
        BinaryBounds bounds = new BinaryBounds(entries.array, starts[ids[0]]);
        for (int i = 0; i < values.count; i++) {
            int id = ids[i];
            if (lastPages[id] != thisPage) {
                lastPages[id] = thisPage;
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
