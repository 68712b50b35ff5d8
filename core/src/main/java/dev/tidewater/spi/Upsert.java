package dev.tidewater.spi;

import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * How a sink keeps one row for each key. Its input may have the columns that {@link Changes} names.
 *
 * @param keys top-level columns; if empty, the input schema's identifier fields
 * @param orderedBy the column whose highest value wins, with ties going by source order; null for source order alone
 * @param softDeleteColumn a boolean column that the sink adds: a delete sets it and keeps the row's other values, and
 *     any other change clears it. Null if a delete removes the row.
 * @param allowsIncompleteRows whether a change that keeps stored values may be stored without them if its key has no
 *     row. If not, such a row fails the commit, unless a later change in it completes or removes the row.
 */
public record Upsert(
        List<String> keys,
        @Nullable String orderedBy,
        @Nullable String softDeleteColumn,
        boolean allowsIncompleteRows) implements Serializable {
    /** Keeps a copy. */
    public Upsert {
        keys = List.copyOf(keys);
    }

    /** One that allows no incomplete rows. */
    public Upsert(List<String> keys, @Nullable String orderedBy, @Nullable String softDeleteColumn) {
        this(keys, orderedBy, softDeleteColumn, false);
    }

    /** By these keys, in source order, with deletes that remove rows. */
    public static Upsert by(String... keys) {
        return new Upsert(List.of(keys), null, null);
    }

    /** The same, with an ordering column. */
    public Upsert orderedBy(String column) {
        return new Upsert(keys, column, softDeleteColumn, allowsIncompleteRows);
    }

    /** The same, with deletes that only mark their rows. */
    public Upsert withSoftDeletes(String column) {
        return new Upsert(keys, orderedBy, column, allowsIncompleteRows);
    }

    /** The same, storing a row even if the values that it keeps are not there. */
    public Upsert withIncompleteRows() {
        return new Upsert(keys, orderedBy, softDeleteColumn, true);
    }

    /** The named keys, or else the input's identifier fields, of which there may be none. */
    public List<String> keysOf(Schema input) {
        return keys.isEmpty()
                ? input.identifierFieldIds().stream()
                        .sorted()
                        .map(input::findColumnName)
                        .toList()
                : keys;
    }

    /** What follows a table's name in a plan. */
    @Override
    public String toString() {
        return "upsert by " + (keys.isEmpty() ? "the source's key" : String.join(", ", keys))
                + (orderedBy == null ? "" : " in the order of " + orderedBy)
                + (softDeleteColumn == null ? "" : ", marking deletes in " + softDeleteColumn)
                + (allowsIncompleteRows ? ", allowing incomplete rows" : "");
    }
}
