package dev.tidewater.kafka.internal;

import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;

/**
 * A task's hold on a slot and on its splits, as the positions topic stores it.
 *
 * @param since the offset of its first record for this slot; of two leases on one slot, the earlier holds
 * @param splits the hashes of the splits' ids
 */
record Lease(long generation, int slot, long since, Set<Long> splits) {
    /** Stands for the offset of the record itself, which is not known as it is written. */
    static final long NEW = -1;

    static Lease read(ByteBuffer bytes, long offset) {
        long generation = bytes.getLong();
        int slot = bytes.getInt();
        long since = bytes.getLong();
        Set<Long> splits = new HashSet<>();
        while (bytes.hasRemaining()) {
            splits.add(bytes.getLong());
        }
        return new Lease(generation, slot, since == NEW ? offset : since, splits);
    }

    byte[] toBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + Long.BYTES * (2 + splits.size()));
        bytes.putLong(generation).putInt(slot).putLong(since);
        splits.forEach(bytes::putLong);
        return bytes.array();
    }
}
