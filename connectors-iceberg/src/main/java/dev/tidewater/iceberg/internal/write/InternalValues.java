package dev.tidewater.iceberg.internal.write;

import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import java.nio.ByteBuffer;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Single values as Iceberg's transforms and defaults hold them: dates and times are numbers, and fixed is a buffer. */
public final class InternalValues {
    private InternalValues() {}

    /** Returns the value of a row that is not null. */
    static @Nullable Object get(Column column, int row) {
        if (column instanceof IntColumn ints) {
            return ints.get(row);
        }
        if (column instanceof LongColumn longs && column.type().typeId() != Type.TypeID.DECIMAL) {
            return longs.get(row);
        }
        Object value = JavaValues.get(column, row);
        return value instanceof byte[] fixed ? ByteBuffer.wrap(fixed) : value;
    }

    public static void append(Column column, @Nullable Object value) {
        if (value instanceof Integer number) {
            ((IntColumn) column).append(number);
        } else if (value instanceof Long number) {
            ((LongColumn) column).append(number);
        } else if (value instanceof CharSequence text) {
            JavaValues.append(column, text.toString());
        } else if (value instanceof ByteBuffer bytes && column.type().typeId() == Type.TypeID.FIXED) {
            JavaValues.append(column, ByteBuffers.toByteArray(bytes));
        } else {
            JavaValues.append(column, value);
        }
    }
}
