package dev.tidewater.column;

import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The values of one field, for a run of rows. A column is appended to, read, cleared and used again, by one thread.
 *
 * <p>Every row has a slot, null or not; a null's slot holds zero or nothing. The arrays that a column hands out are its
 * own, may be longer than {@link #size()}, and are valid until the next append.
 */
public abstract sealed class Column
        permits BooleanColumn, IntColumn, LongColumn, FloatColumn, DoubleColumn, StructColumn, OffsetColumn {
    /** Decimals of up to this many digits are a {@link LongColumn}; wider ones are a {@link BytesColumn}. */
    public static final int MAX_LONG_DECIMAL_DIGITS = 18;

    static final int INITIAL_CAPACITY = 16;
    private static final int MAX_CAPACITY = Integer.MAX_VALUE - 16;
    private static final boolean[] NO_NULLS = {};

    private final Type type;
    // False from size on, so that appending a value need not touch it.
    private boolean[] nulls = NO_NULLS;
    private int nullCount;
    private @Nullable Allowance allowance;
    int size;

    Column(Type type) {
        this.type = type;
    }

    /**
     * Returns an empty column of the class that holds this type.
     *
     * @throws IllegalArgumentException for variant, geometry, geography and unknown
     */
    public static Column of(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN -> new BooleanColumn(type);
            case INTEGER, DATE -> new IntColumn(type);
            case LONG, TIME, TIMESTAMP, TIMESTAMP_NANO -> new LongColumn(type);
            case FLOAT -> new FloatColumn(type);
            case DOUBLE -> new DoubleColumn(type);
            case STRING, BINARY, FIXED, UUID -> new BytesColumn(type);
            case DECIMAL ->
                ((Types.DecimalType) type).precision() <= MAX_LONG_DECIMAL_DIGITS
                        ? new LongColumn(type)
                        : new BytesColumn(type);
            case STRUCT -> new StructColumn(type.asStructType());
            case LIST -> new ListColumn(type.asListType());
            case MAP -> new MapColumn(type.asMapType());
            default -> throw new IllegalArgumentException("Columns of type " + type + " are not supported");
        };
    }

    /** Returns an empty column for values on their way into this one. It shares this one's {@link Allowance}. */
    public final Column scratch(Type scratchType) {
        Column column = of(scratchType);
        if (allowance != null) {
            allowance.addScratch(column);
        }
        return column;
    }

    /** The Iceberg type of the values. */
    public final Type type() {
        return type;
    }

    /** The number of rows, nulls included. */
    public final int size() {
        return size;
    }

    /** The number of null rows. */
    public final int nullCount() {
        return nullCount;
    }

    /** Whether this row is null. */
    public final boolean isNull(int row) {
        return row < nulls.length && nulls[row];
    }

    /** One flag per row, true for null. Ask {@link #nullCount()} first: a column without nulls keeps no flags. */
    public final boolean[] nulls() {
        reserveNulls(size);
        return nulls;
    }

    /** Appends a null. */
    public final void appendNull() {
        appendEmptySlot();
        markNull(size - 1);
    }

    /** Appends rows {@code rows[from]} to {@code rows[to - 1]} of another column of the same class and shape. */
    public final void appendRows(Column source, int[] rows, int from, int to) {
        int first = size;
        appendSlots(source, rows, from, to);
        if (source.nullCount > 0) {
            for (int i = from; i < to; i++) {
                if (source.isNull(rows[i])) {
                    markNull(first + i - from);
                }
            }
        }
    }

    /** Keeps the first rows and drops the rest, along with anything that was appended for an unfinished row. */
    public final void truncate(int rows) {
        for (int row = Math.min(size, nulls.length) - 1; row >= rows && nullCount > 0; row--) {
            if (nulls[row]) {
                nulls[row] = false;
                nullCount--;
            }
        }
        size = rows;
        truncateContents();
    }

    /** Drops every row and keeps the arrays. */
    public final void clear() {
        truncate(0);
    }

    /** The bytes that the rows' values take. */
    public abstract long dataBytes();

    /** The bytes of heap that the column holds, spare capacity included. */
    public final long retainedBytes() {
        return nulls.length + capacityBytes();
    }

    abstract long capacityBytes();

    abstract void appendEmptySlot();

    abstract void appendSlots(Column source, int[] rows, int from, int to);

    void truncateContents() {}

    /** Cuts the column's own arrays down to its rows. */
    void shrinkArrays() {}

    List<Column> nested() {
        return List.of();
    }

    final void shrink() {
        nulls = nullCount == 0 ? NO_NULLS : Arrays.copyOf(nulls, size);
        shrinkArrays();
        nested().forEach(Column::shrink);
    }

    final void drawOn(Allowance shared) {
        allowance = shared;
        nested().forEach(column -> column.drawOn(shared));
    }

    /** The next capacity of an array whose slots have this many bytes. */
    final int grownCapacity(int capacity, long needed, int slotBytes) {
        if (allowance != null) {
            allowance.take((Math.max(needed, capacity + (long) (capacity >> 1)) - capacity) * slotBytes);
        }
        return grownCapacity(capacity, needed);
    }

    private static int grownCapacity(int capacity, long needed) {
        if (needed > MAX_CAPACITY) {
            throw new IllegalStateException("A column cannot hold " + needed + " values or bytes");
        }
        return (int) Math.min(MAX_CAPACITY, Math.max(needed, capacity + (long) (capacity >> 1)));
    }

    private void markNull(int row) {
        reserveNulls(row + 1);
        nulls[row] = true;
        nullCount++;
    }

    private void reserveNulls(int rows) {
        if (nulls.length < rows) {
            int capacity = grownCapacity(nulls.length, rows);
            // A reader that asks for the flags may be what makes them grow.
            if (allowance != null) {
                allowance.note(capacity - nulls.length);
            }
            nulls = Arrays.copyOf(nulls, capacity);
        }
    }
}
