package dev.tidewater.column;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.iceberg.types.Types;

/**
 * A column of {@code struct}. Append one value to every field, then call {@link #endRow()}. The fields have a row for
 * each of the struct's rows, and are null where the struct is.
 */
public final class StructColumn extends Column {
    private final List<Column> fields;

    StructColumn(Types.StructType type) {
        super(type);
        this.fields = Columns.of(type);
    }

    /** The fields' columns, in the type's order. */
    public List<Column> fields() {
        return fields;
    }

    /** Appends a row made of the value that was just appended to each field. */
    public void endRow() {
        size++;
    }

    @Override
    public long dataBytes() {
        return Columns.dataBytes(fields);
    }

    @Override
    List<Column> nested() {
        return fields;
    }

    @Override
    long capacityBytes() {
        return Columns.retainedBytes(fields);
    }

    @Override
    void appendEmptySlot() {
        for (int i = 0; i < fields.size(); i++) {
            fields.get(i).appendNull();
        }
        size++;
    }

    @Override
    void appendSlots(Column source, int[] rows, int from, int to) {
        Columns.appendRows(fields, ((StructColumn) source).fields, rows, from, to);
        size += to - from;
    }

    @Override
    void writeSlots(int rows, IntFunction<ByteBuffer> room) {
        Columns.writeRows(fields, rows, room);
    }

    @Override
    void readSlots(int rows, ByteBuffer in) {
        Columns.readRows(fields, rows, in);
        size += rows;
    }

    @Override
    void truncateContents() {
        Columns.truncate(fields, size);
    }
}
