package dev.tidewater.iceberg.internal.upsert;

import java.util.Arrays;
import java.util.function.BiConsumer;

/** The part of an index that is in the heap: a hash table whose entries lie packed in pages, with no object each. */
final class KeyTable {
    // A record is these numbers, then the key, then the ordering value.
    private static final int KEY_LENGTH = 0;
    private static final int ORDER_LENGTH = 4;
    private static final int PLACE = 8;
    private static final int DUPLICATES = 16;
    private static final int KEY = 20;

    private static final int ALIGNMENT = 4;
    private static final int OFFSET_BITS = 16;
    private static final int PAGE_BYTES = ALIGNMENT << OFFSET_BITS;
    private static final int MAX_PAGES = (1 << (Integer.SIZE - OFFSET_BITS)) - 1;
    private static final int FIRST_PAGE_BYTES = 512;
    private static final int FIRST_SLOTS = 16;

    // The hash in the high half, and the record's page and offset in the low. Page zero is not used, so zero is free.
    private long[] slots = new long[FIRST_SLOTS];
    private byte[][] pages = {new byte[KEY]};
    private int lastPage;
    private int lastPageUsed = KEY;
    private long pageBytes;
    private int size;
    // Read by nothing; it keeps the JIT from dropping the loads that warm the cache.
    @SuppressWarnings("unused")
    private int warmed;

    int size() {
        return size;
    }

    /** The heap that it holds, and that it is about to take by growing. */
    long bytes() {
        return pageBytes + (long) Long.BYTES * slots.length * (isCrowded() ? 3 : 1);
    }

    boolean isFull() {
        return lastPage == MAX_PAGES;
    }

    boolean get(Slice key, int hash, Entry into) {
        long slot = slots[find(key, hash)];
        if (slot != 0) {
            read(slot, into);
        }
        return slot != 0;
    }

    /** Loads the likely slots and records of these hashes. With no branch between them, the cache misses overlap. */
    void warm(int[] hashes, int count) {
        for (int i = 0; i < count; i++) {
            int home = home(hashes[i]);
            long first = slots[home];
            long second = slots[(home + 1) & (slots.length - 1)];
            hashes[i] = (int) (hashOf(first) == hashes[i] ? first : second);
        }
        int sum = 0;
        for (int i = 0; i < count; i++) {
            byte[] page = page(hashes[i]);
            sum += page[offset(hashes[i])] + page[offset(hashes[i]) + KEY - 1];
        }
        warmed = sum;
    }

    void put(Slice key, int hash, Entry entry) {
        if (isCrowded()) {
            grow();
        }
        int index = find(key, hash);
        long slot = slots[index];
        if (slot == 0 || Words.intAt(page(slot), offset(slot) + ORDER_LENGTH) < entry.order.length) {
            size += slot == 0 ? 1 : 0;
            slot = (long) hash << Integer.SIZE | allocate(KEY + key.length + entry.order.length);
            slots[index] = slot;
            Words.putInt(page(slot), offset(slot) + KEY_LENGTH, key.length);
            key.copyTo(page(slot), offset(slot) + KEY);
        }
        byte[] page = page(slot);
        int at = offset(slot);
        Words.putInt(page, at + ORDER_LENGTH, entry.order.length);
        Words.putLong(page, at + PLACE, entry.place);
        Words.putInt(page, at + DUPLICATES, entry.duplicates);
        entry.order.copyTo(page, at + KEY + key.length);
    }

    /** In about the unsigned order of the hashes. */
    void forEach(BiConsumer<Slice, Entry> action) {
        Slice key = new Slice();
        Entry entry = new Entry();
        for (long slot : slots) {
            if (slot != 0) {
                read(slot, entry);
                int length = Words.intAt(page(slot), offset(slot) + KEY_LENGTH);
                action.accept(key.view(page(slot), offset(slot) + KEY, length), entry);
            }
        }
    }

    /** The index of the key's slot, or of the free one that it would take. */
    private int find(Slice key, int hash) {
        for (int index = home(hash); ; index = (index + 1) & (slots.length - 1)) {
            long slot = slots[index];
            if (slot == 0 || (hashOf(slot) == hash && holds(slot, key))) {
                return index;
            }
        }
    }

    private boolean holds(long slot, Slice key) {
        byte[] page = page(slot);
        return key.matches(page, offset(slot) + KEY, Words.intAt(page, offset(slot) + KEY_LENGTH));
    }

    private void read(long slot, Entry into) {
        byte[] page = page(slot);
        int at = offset(slot);
        into.place = Words.longAt(page, at + PLACE);
        into.duplicates = Words.intAt(page, at + DUPLICATES);
        into.order.view(page, at + KEY + Words.intAt(page, at + KEY_LENGTH), Words.intAt(page, at + ORDER_LENGTH));
    }

    private long allocate(int length) {
        if (length > pages[lastPage].length - lastPageUsed) {
            if (++lastPage == pages.length) {
                pages = Arrays.copyOf(pages, lastPage * 2);
            }
            pages[lastPage] = new byte[Math.max(length, (int) Math.min(PAGE_BYTES, pageBytes + FIRST_PAGE_BYTES))];
            pageBytes += pages[lastPage].length;
            lastPageUsed = 0;
        }
        long address = (long) lastPage << OFFSET_BITS | lastPageUsed / ALIGNMENT;
        lastPageUsed += (length + ALIGNMENT - 1) & -ALIGNMENT;
        return address;
    }

    private boolean isCrowded() {
        return size >= slots.length / 4 * 3;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[old.length * 2];
        for (long slot : old) {
            if (slot != 0) {
                int index = home(hashOf(slot));
                while (slots[index] != 0) {
                    index = (index + 1) & (slots.length - 1);
                }
                slots[index] = slot;
            }
        }
    }

    private int home(int hash) {
        return hash >>> (Integer.numberOfLeadingZeros(slots.length) + 1);
    }

    private byte[] page(long slot) {
        return pages[(int) slot >>> OFFSET_BITS];
    }

    private static int offset(long slot) {
        return ((int) slot & ((1 << OFFSET_BITS) - 1)) * ALIGNMENT;
    }

    private static int hashOf(long slot) {
        return (int) (slot >>> Integer.SIZE);
    }
}
