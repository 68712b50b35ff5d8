package dev.tidewater.parquet.internal;

import dev.tidewater.column.Column;
import org.jspecify.annotations.Nullable;

/**
 * The non-null values of the page that is being filled, in the PLAIN encoding.
 *
 * <p>Bounds, dictionary ids and bloom filter hashes are all taken from the full page. One column's hash table then
 * stays in cache for thousands of lookups, a file of a few rows holds no table, and a dictionary that loses leaves
 * nothing to undo.
 */
abstract class Values {
    /** Where the values start. The room before them takes the levels of a page without nulls, which saves a copy. */
    static final int START = 16;

    final Leaf leaf;
    final Bytes plain = new Bytes();
    int count;

    Values(Leaf leaf) {
        this.leaf = leaf;
        plain.size = START;
    }

    static Values of(Leaf leaf) {
        return switch (leaf.physicalType) {
            case BOOLEAN -> new BooleanValues(leaf);
            case INT32 -> new IntValues(leaf);
            case INT64 -> new LongValues(leaf);
            case FLOAT -> new FloatValues(leaf);
            case DOUBLE -> new DoubleValues(leaf);
            case BYTE_ARRAY -> new BinaryValues(leaf);
            default -> new FixedValues(leaf);
        };
    }

    /** Appends those of the rows that are not null. */
    abstract void append(Column column, int from, int to);

    /** Sets the page's bounds and its count of NaNs. The page has a value. */
    abstract void summarize(Summary page);

    /** An empty dictionary for these values, or null for types that parquet-java's v1 writer always leaves plain. */
    @Nullable
    Dictionary newDictionary() {
        return null;
    }

    /** The most that {@link #append} would add for these rows. */
    long bytesFor(Column column, int from, int to) {
        return (long) (to - from) * leaf.width;
    }

    final int length() {
        return plain.size - START;
    }

    final void clear(long maxCapacity) {
        plain.reset(maxCapacity);
        plain.size = START;
        count = 0;
    }

    /** Takes note that values of the leaf's width were written up to this position. */
    final void advanceTo(int end) {
        count += (end - plain.size) / leaf.width;
        plain.size = end;
    }

    /** The null flags, or null if there are none to test; the JIT then compiles a loop without the test. */
    static boolean @Nullable [] nullsOf(Column column) {
        return column.nullCount() == 0 ? null : column.nulls();
    }

    final IllegalArgumentException misfit() {
        return new IllegalArgumentException("Column '" + leaf.name + "' holds a value that is not a " + leaf.type);
    }
}
