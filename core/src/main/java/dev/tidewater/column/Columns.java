package dev.tidewater.column;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.iceberg.types.Type;

/** Operations on columns that stand side by side. */
public final class Columns {
    private Columns() {}

    /** Returns an empty column for each field of a struct, list or map. */
    public static List<Column> of(Type.NestedType type) {
        return type.fields().stream().map(field -> Column.of(field.type())).toList();
    }

    /** Appends rows {@code rows[from]} to {@code rows[to - 1]} of each source to its target. */
    public static void appendRows(List<Column> targets, List<Column> sources, int[] rows, int from, int to) {
        for (int i = 0; i < targets.size(); i++) {
            targets.get(i).appendRows(sources.get(i), rows, from, to);
        }
    }

    /** Calls {@link Column#writeRows} of each. */
    public static void writeRows(List<Column> columns, int rows, IntFunction<ByteBuffer> room) {
        for (Column column : columns) {
            column.writeRows(rows, room);
        }
    }

    /** Calls {@link Column#readRows} of each. */
    public static void readRows(List<Column> columns, int rows, ByteBuffer in) {
        for (Column column : columns) {
            column.readRows(rows, in);
        }
    }

    /** Keeps the first rows of each column. */
    public static void truncate(List<Column> columns, int rows) {
        for (Column column : columns) {
            column.truncate(rows);
        }
    }

    /** The sum of {@link Column#dataBytes()}. */
    public static long dataBytes(List<Column> columns) {
        long bytes = 0;
        for (Column column : columns) {
            bytes += column.dataBytes();
        }
        return bytes;
    }

    /** The sum of {@link Column#retainedBytes()}. */
    public static long retainedBytes(List<Column> columns) {
        long bytes = 0;
        for (Column column : columns) {
            bytes += column.retainedBytes();
        }
        return bytes;
    }
}
