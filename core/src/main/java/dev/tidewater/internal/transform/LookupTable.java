package dev.tidewater.internal.transform;

import dev.tidewater.PipelineException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Rows in columns, with an open-addressed index of their keys. Once it is filled, any threads may read it. */
final class LookupTable {
    /** The row of nulls, which also marks a free slot. */
    static final int NO_MATCH = 0;

    private static final long MIXER = 0x9E3779B97F4A7C15L;

    // Soft, because Spark's tasks come and go, and nothing tells a worker that a run has ended.
    private static final Map<UUID, SoftReference<Shared>> SHARED = new HashMap<>();

    private final BytesColumn keys = (BytesColumn) Column.of(Types.BinaryType.get());
    private final List<Column> values;
    private final long maxBytes;
    private final long seed = ThreadLocalRandom.current().nextLong();
    private int[] slots = new int[16];

    LookupTable(List<Type> types, long maxBytes) {
        this.values = types.stream().map(Column::of).toList();
        this.maxBytes = maxBytes;
        keys.appendNull();
        values.forEach(Column::appendNull);
    }

    /** A table that is loaded by the first task to ask for it, while the others wait. */
    static final class Shared {
        private @Nullable LookupTable table;

        synchronized LookupTable get(Supplier<LookupTable> loader) {
            if (table == null) {
                table = loader.get();
            }
            return table;
        }
    }

    /** It lasts as long as someone holds it, and then until memory runs short. */
    static Shared shared(UUID load) {
        synchronized (SHARED) {
            SHARED.values().removeIf(reference -> reference.refersTo(null));
            SoftReference<Shared> known = SHARED.get(load);
            Shared shared = known == null ? null : known.get();
            if (shared == null) {
                shared = new Shared();
                SHARED.put(load, new SoftReference<>(shared));
            }
            return shared;
        }
    }

    List<Column> values() {
        return values;
    }

    /** Adds the rows of the batch that was last encoded, except those whose key is null. */
    void add(RowKeys rowKeys, List<Column> rowValues) {
        BytesColumn encoded = rowKeys.encoded();
        int[] rows = new int[encoded.size()];
        int count = 0;
        for (int row = 0; row < encoded.size(); row++) {
            if (!encoded.isNull(row)) {
                int slot = slotOf(encoded, row);
                if (slots[slot] != NO_MATCH) {
                    throw new PipelineException("it has more than one row with the key " + rowKeys.describe(row)
                            + ". Filter it to one row for each key, or add a column to the key.");
                }
                slots[slot] = keys.size();
                keys.append(encoded.bytes(), encoded.start(row), encoded.end(row) - encoded.start(row));
                rows[count++] = row;
                growIfHalfFull();
            }
        }
        Columns.appendRows(values, rowValues, rows, 0, count);
        if (keys.dataBytes() + Columns.dataBytes(values) + (long) Integer.BYTES * slots.length > maxBytes) {
            throw new PipelineException("its first " + (keys.size() - 1) + " rows take more than the limit of "
                    + maxBytes + " bytes. Select fewer rows or columns, or raise the lookup's maxBytes.");
        }
    }

    /** The row of {@link #values} for a key. */
    int find(BytesColumn encoded, int row) {
        return encoded.isNull(row) ? NO_MATCH : slots[slotOf(encoded, row)];
    }

    private void growIfHalfFull() {
        if (keys.size() > slots.length / 2) {
            slots = new int[2 * slots.length];
            for (int row = NO_MATCH + 1; row < keys.size(); row++) {
                slots[slotOf(keys, row)] = row;
            }
        }
    }

    /** The slot that holds this key, or the free one where it would go. */
    private int slotOf(BytesColumn encoded, int row) {
        byte[] bytes = encoded.bytes();
        int from = encoded.start(row);
        int to = encoded.end(row);
        int mask = slots.length - 1;
        int slot = hash(bytes, from, to) & mask;
        while (slots[slot] != NO_MATCH
                && !Arrays.equals(bytes, from, to, keys.bytes(), keys.start(slots[slot]), keys.end(slots[slot]))) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    // A key has at least one word, so the last may overlap the one before it.
    private int hash(byte[] bytes, int from, int to) {
        long hash = seed;
        for (int at = from; at < to; at += Long.BYTES) {
            hash ^= (long) RowKeys.WORD.get(bytes, Math.min(at, to - Long.BYTES));
            hash = (hash * MIXER) ^ Math.multiplyHigh(hash, MIXER);
        }
        return (int) ((hash * MIXER) >>> Integer.SIZE);
    }
}
