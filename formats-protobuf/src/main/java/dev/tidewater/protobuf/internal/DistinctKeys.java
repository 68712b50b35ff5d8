package dev.tidewater.protobuf.internal;

import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.MapColumn;
import dev.tidewater.value.MapKeys;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Where a key comes twice in a map, Protobuf means its last value, and a table must not hold both. */
final class DistinctKeys {
    private final MapColumn map;
    private final MapKeys repeats = new MapKeys();

    DistinctKeys(MapColumn map) {
        this.map = map;
    }

    /** Drops the entries of the unfinished row that later ones replace. */
    void keepLastOfEach() {
        int first = map.start(map.size());
        if (repeats.repeatedRow(map.keys(), first) == MapKeys.NONE) {
            return;
        }
        Map<Object, Integer> lastRows = new LinkedHashMap<>();
        for (int row = first; row < map.keys().size(); row++) {
            lastRows.put(Objects.requireNonNull(JavaValues.get(map.keys(), row)), row);
        }
        int[] kept = lastRows.values().stream().mapToInt(Integer::intValue).toArray();
        List<Column> copies = Columns.of(map.type().asMapType());
        Columns.appendRows(copies, map.children(), kept, 0, kept.length);
        Columns.truncate(map.children(), first);
        Columns.appendRows(
                map.children(), copies, IntStream.range(0, kept.length).toArray(), 0, kept.length);
    }
}
