package dev.tidewater.protobuf.internal;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.MapColumn;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Where a key comes twice in a map, Protobuf means its last value, and a table must not hold both. */
final class DistinctKeys {
    private final MapColumn map;
    private final Column keys;
    // Random, so that no message can be made to collide.
    private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;
    /** Open addressing; each cell is an index into {@link #kept}, plus one. */
    private int[] table = new int[0];

    private int[] kept = new int[0];

    DistinctKeys(MapColumn map) {
        this.map = map;
        this.keys = map.keys();
    }

    /** Drops the entries of the unfinished row that later ones replace. */
    void keepLastOfEach() {
        int first = map.start(map.size());
        int entries = keys.size() - first;
        if (entries < 2) {
            return;
        }
        int cells = Integer.highestOneBit(entries) << 2;
        if (table.length < cells) {
            table = new int[cells];
            kept = new int[cells / 2];
        }
        Arrays.fill(table, 0, cells, 0);
        int count = 0;
        for (int row = first; row < first + entries; row++) {
            int cell = (int) (hash(row) >>> (Long.SIZE - Integer.numberOfTrailingZeros(cells)));
            while (table[cell] != 0 && !equal(kept[table[cell] - 1], row)) {
                cell = (cell + 1) & (cells - 1);
            }
            if (table[cell] == 0) {
                table[cell] = ++count;
            }
            kept[table[cell] - 1] = row;
        }
        if (count < entries) {
            keepOnly(first, count);
        }
    }

    private void keepOnly(int first, int count) {
        List<Column> copies = Columns.of(map.type().asMapType());
        Columns.appendRows(copies, map.children(), kept, 0, count);
        Columns.truncate(map.children(), first);
        for (int row = 0; row < count; row++) {
            kept[row] = row;
        }
        Columns.appendRows(map.children(), copies, kept, 0, count);
    }

    private long hash(int row) {
        if (!(keys instanceof BytesColumn text)) {
            return mix(number(row));
        }
        long hash = mix(text.end(row) - text.start(row));
        for (int at = text.start(row); at < text.end(row); at++) {
            hash = mix(hash + text.bytes()[at]);
        }
        return hash;
    }

    private long mix(long value) {
        return (value ^ value >>> Integer.SIZE) * multiplier;
    }

    private boolean equal(int row, int other) {
        return keys instanceof BytesColumn text
                ? Arrays.equals(
                        text.bytes(), text.start(row), text.end(row), text.bytes(), text.start(other), text.end(other))
                : number(row) == number(other);
    }

    private long number(int row) {
        if (keys instanceof BooleanColumn flags) {
            return flags.get(row) ? 1 : 0;
        }
        return keys instanceof IntColumn ints ? ints.get(row) : ((LongColumn) keys).get(row);
    }
}
