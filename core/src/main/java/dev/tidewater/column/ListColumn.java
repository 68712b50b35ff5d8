package dev.tidewater.column;

import org.apache.iceberg.types.Types;

/** A column of {@code list}. Append a row's elements to {@link #elements()}, then call {@link #endRow()}. */
public final class ListColumn extends RepeatedColumn {
    ListColumn(Types.ListType type) {
        super(type, Columns.of(type));
    }

    /** The elements of all rows, back to back. */
    public Column elements() {
        return children().get(0);
    }
}
