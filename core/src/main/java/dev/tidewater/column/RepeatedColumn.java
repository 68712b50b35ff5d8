package dev.tidewater.column;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.iceberg.types.Type;

/** A list or a map: each row is a run of rows in the child columns. */
public abstract sealed class RepeatedColumn extends OffsetColumn permits ListColumn, MapColumn {
    private final List<Column> children;

    RepeatedColumn(Type.NestedType type, List<Column> children) {
        super(type);
        this.children = List.copyOf(children);
    }

    /** A list's elements, or a map's keys and values. */
    public final List<Column> children() {
        return children;
    }

    /** Appends a row made of all that was appended to the children since the last row. */
    public final void endRow() {
        appendOffset(children.get(0).size);
    }

    @Override
    public final long dataBytes() {
        return (long) Integer.BYTES * size + Columns.dataBytes(children);
    }

    @Override
    final List<Column> nested() {
        return children;
    }

    @Override
    final long capacityBytes() {
        return (long) Integer.BYTES * offsets.length + Columns.retainedBytes(children);
    }

    @Override
    final void appendSlots(Column source, int[] rows, int from, int to) {
        RepeatedColumn input = (RepeatedColumn) source;
        int[] childRows = new int[appendEnds(input, rows, from, to)];
        int count = 0;
        for (int i = from; i < to; i++) {
            for (int childRow = input.start(rows[i]); childRow < input.end(rows[i]); childRow++) {
                childRows[count++] = childRow;
            }
        }
        Columns.appendRows(children, input.children, childRows, 0, count);
    }

    @Override
    final void writeSlots(int rows, IntFunction<ByteBuffer> room) {
        writeEnds(rows, room);
        Columns.writeRows(children, offsets[rows], room);
    }

    @Override
    final void readSlots(int rows, ByteBuffer in) {
        Columns.readRows(children, readEnds(rows, in), in);
    }

    @Override
    final void truncateContents() {
        Columns.truncate(children, offsets[size]);
    }
}
