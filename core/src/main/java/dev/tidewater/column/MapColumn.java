package dev.tidewater.column;

import org.apache.iceberg.types.Types;

/** A column of {@code map}. Append a row's entries to {@link #keys()} and {@link #values()}, then call {@link #endRow()}. */
public final class MapColumn extends RepeatedColumn {
    MapColumn(Types.MapType type) {
        super(type, Columns.of(type));
    }

    /** The keys of all rows, back to back; never null. */
    public Column keys() {
        return children().get(0);
    }

    /** The values of all rows, in step with the keys. */
    public Column values() {
        return children().get(1);
    }
}
