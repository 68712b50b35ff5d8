package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.column.BytesColumn;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A map from whole keys to entries, whose latest entries are in the heap, and the rest on disk. */
final class KeyIndex implements AutoCloseable {
    private static final int FILTER_GROWTH = 4;
    private static final int LOOK_AHEAD = 64;

    private final IndexMemory memory;
    // Another index's thread may move this one to disk, while its own is not using it.
    private final ReentrantLock lock = new ReentrantLock();
    private final int[] hashes = new int[LOOK_AHEAD];
    private KeyTable table = new KeyTable();
    private long accounted;
    private @Nullable KeyStore store;
    private KeyFilter filter = new KeyFilter(0, 0);
    private long filteredKeys;
    private volatile @Nullable RuntimeException failure;

    KeyIndex(IndexMemory memory) {
        this.memory = memory;
        memory.addFilterBytes(filter.bytes());
    }

    /** Every look-up and change must be made within this. */
    <T> T use(Supplier<T> work) {
        lock.lock();
        try {
            requireIntact();
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    /** Whether writing to disk has failed, so that it can only be closed. */
    boolean isBroken() {
        return failure != null;
    }

    /** For a caller who goes through these keys in order: at some rows, it fetches the next keys into the CPU's cache. */
    void lookAhead(BytesColumn keys, int row) {
        if (row % LOOK_AHEAD == 0) {
            int count = Math.min(LOOK_AHEAD, keys.size() - row);
            Slice key = new Slice();
            for (int i = 0; i < count; i++) {
                hashes[i] = key.view(keys, row + i).hash();
            }
            table.warm(hashes, count);
        }
    }

    /** An unknown key has an empty entry. */
    void get(Slice key, Entry into) {
        int hash = key.hash();
        if (!table.get(key, hash, into) && !(store != null && filter.mayHave(hash) && store.get(key, hash, into))) {
            into.clear();
        }
    }

    void put(Slice key, Entry entry) {
        table.put(key, key.hash(), entry);
        if (table.bytes() != accounted) {
            accounted = table.bytes();
            memory.account(this, accounted);
            memory.makeRoom();
            if (table.isFull()) {
                spillUnlessBusy();
            }
            requireIntact();
        }
    }

    /** A failure is kept for the index's own user. */
    void spillUnlessBusy() {
        if (lock.tryLock()) {
            try {
                if (table.size() > 0) {
                    spill();
                }
            } catch (RuntimeException e) {
                failure = e;
            } finally {
                emptyTable();
                lock.unlock();
            }
        }
    }

    @Override
    public void close() {
        lock.lock();
        try {
            emptyTable();
            memory.addFilterBytes(-filter.bytes());
            if (store != null) {
                store.close();
            }
        } finally {
            lock.unlock();
        }
    }

    private void spill() {
        KeyStore disk = store == null ? new KeyStore() : store;
        store = disk;
        growFilter(disk);
        table.forEach((key, entry) -> {
            int hash = key.hash();
            boolean mayBeThere = filter.mayHave(hash);
            if (!entry.isEmpty()) {
                disk.put(key, hash, entry);
                filter.add(hash);
                filteredKeys += mayBeThere ? 0 : 1;
            } else if (mayBeThere) {
                disk.remove(key, hash);
            }
        });
        disk.flush();
    }

    private void growFilter(KeyStore disk) {
        long keys = filteredKeys + table.size();
        long room = memory.roomForFilters() / 2 + filter.bytes();
        if (keys > filter.capacity() && room >= 2 * filter.bytes()) {
            KeyFilter larger = new KeyFilter(keys * FILTER_GROWTH, room);
            disk.forEachKey(key -> larger.add(key.hash()));
            memory.addFilterBytes(larger.bytes() - filter.bytes());
            filter = larger;
        }
    }

    private void emptyTable() {
        table = new KeyTable();
        accounted = 0;
        memory.account(this, 0);
    }

    private void requireIntact() {
        RuntimeException cause = failure;
        if (cause != null) {
            throw cause;
        }
    }
}
