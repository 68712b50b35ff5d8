package dev.tidewater.column;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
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
            appendNulls(source, rows, from, to, first);
        }
    }

    /**
     * Writes the first rows as bytes, for {@link #readRows} in a column of the same class and shape. The layout may
     * change from one version to the next.
     *
     * @param room returns the buffer to write to, with room for the given number of bytes
     */
    public final void writeRows(int rows, IntFunction<ByteBuffer> room) {
        writeSlots(rows, room);
        int flags = nullCount == 0 ? 0 : Math.min(rows, nulls.length);
        writeFlags(nulls, flags, room.apply(Integer.BYTES + flags).putInt(flags));
    }

    /** Appends the rows that {@link #writeRows} wrote, which must be this many. */
    public final void readRows(int rows, ByteBuffer in) {
        int first = size;
        readSlots(rows, in);
        int flags = in.getInt();
        if (flags > 0) {
            reserveNulls(first + flags);
            nullCount += readFlags(nulls, first, flags, in);
        }
    }

    /** Keeps the first rows and drops the rest, along with anything that was appended for an unfinished row. */
    public final void truncate(int rows) {
        int flagged = Math.min(size, nulls.length);
        if (nullCount > 0 && rows < flagged) {
            nullCount = rows == 0 ? 0 : nullCount - countNulls(rows, flagged);
            Arrays.fill(nulls, rows, flagged, false);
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

    abstract void writeSlots(int rows, IntFunction<ByteBuffer> room);

    abstract void readSlots(int rows, ByteBuffer in);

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

    /** Moves a buffer past this many bytes, and returns them as a buffer of their own. */
    static ByteBuffer next(ByteBuffer buffer, int length) {
        int start = buffer.position();
        return buffer.position(start + length).slice(start, length).order(buffer.order());
    }

    /** The next bytes to write, for this many values of one width. */
    static ByteBuffer next(IntFunction<ByteBuffer> room, int values, int width) {
        int length = Math.multiplyExact(values, width);
        return next(room.apply(length), length);
    }

    static void writeFlags(boolean[] flags, int count, ByteBuffer out) {
        for (int i = 0; i < count; i++) {
            out.put((byte) (flags[i] ? 1 : 0));
        }
    }

    /** Returns how many are set. */
    static int readFlags(boolean[] flags, int first, int count, ByteBuffer in) {
        int set = 0;
        for (int i = 0; i < count; i++) {
            int flag = in.get();
            flags[first + i] = flag != 0;
            set += flag;
        }
        return set;
    }

    final void checkCapacity(long needed) {
        if (needed > MAX_CAPACITY) {
            // Its refusal is one that a decoder can answer.
            if (allowance != null) {
                allowance.take(needed);
            }
            throw new IllegalStateException("A column cannot hold " + needed + " values or bytes");
        }
    }

    private int grownCapacity(int capacity, long needed) {
        checkCapacity(needed);
        return (int) Math.min(MAX_CAPACITY, Math.max(needed, capacity + (long) (capacity >> 1)));
    }

    // Nulls come at random, so nothing here branches on them.
    private void appendNulls(Column source, int[] rows, int from, int to, int first) {
        reserveNulls(size);
        boolean[] target = nulls;
        for (int i = from; i < to; i++) {
            target[first + i - from] = source.isNull(rows[i]);
        }
        nullCount += countNulls(first, size);
    }

    private int countNulls(int from, int to) {
        int count = 0;
        for (int row = from; row < to; row++) {
            count += nulls[row] ? 1 : 0;
        }
        return count;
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
