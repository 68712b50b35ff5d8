package dev.tidewater.testkit;

import dev.tidewater.column.JavaValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row, and the record that it came from.
 *
 * @param values one for each column, of the classes that {@link JavaValues} lists
 */
public record Row(String split, long offset, List<@Nullable Object> values) {
    /** Keeps a copy. */
    public Row {
        values = Collections.unmodifiableList(new ArrayList<>(values));
    }

    /** A row of these values, which may be null. */
    public static Row of(String split, long offset, @Nullable Object... values) {
        return new Row(split, offset, Arrays.asList(values));
    }

    /** Compares the values of {@code fixed} columns, which are arrays, by content. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row row
                && split.equals(row.split)
                && offset == row.offset
                && Arrays.deepEquals(values.toArray(), row.values.toArray());
    }

    @Override
    public int hashCode() {
        return Objects.hash(split, offset, Arrays.deepHashCode(values.toArray()));
    }

    @Override
    public String toString() {
        return split + "@" + offset + Arrays.deepToString(values.toArray());
    }
}
