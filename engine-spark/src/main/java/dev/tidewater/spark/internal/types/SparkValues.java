package dev.tidewater.spark.internal.types;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import java.math.BigDecimal;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Copies values out of columns, in the forms that {@link SparkTypes} declares. */
public final class SparkValues {
    // Of fixed width, so that the text sorts and compares as the values do.
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final DateTimeFormatter NANOS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSS[X]", Locale.ROOT);

    private SparkValues() {}

    /** A row that shares nothing with the columns. */
    public static InternalRow row(List<Column> columns, int row) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = value(columns.get(i), row);
        }
        return new GenericInternalRow(values);
    }

    private static @Nullable Object value(Column column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        return switch (column.type().typeId()) {
            case DATE -> ((IntColumn) column).get(row);
            case TIMESTAMP -> ((LongColumn) column).get(row);
            case STRING -> UTF8String.fromBytes(bytes((BytesColumn) column, row));
            case BINARY, FIXED -> bytes((BytesColumn) column, row);
            case UUID -> UTF8String.fromString(java(column, row).toString());
            case TIME -> UTF8String.fromString(TIME.format((TemporalAccessor) java(column, row)));
            case TIMESTAMP_NANO -> UTF8String.fromString(NANOS.format((TemporalAccessor) java(column, row)));
            case DECIMAL -> decimal((BigDecimal) java(column, row), (Types.DecimalType) column.type());
            case STRUCT -> row(((StructColumn) column).fields(), row);
            case LIST -> array((ListColumn) column, 0, row);
            case MAP -> new ArrayBasedMapData(array((MapColumn) column, 0, row), array((MapColumn) column, 1, row));
            default -> java(column, row);
        };
    }

    private static Object java(Column column, int row) {
        return Objects.requireNonNull(JavaValues.get(column, row));
    }

    private static byte[] bytes(BytesColumn column, int row) {
        return Arrays.copyOfRange(column.bytes(), column.start(row), column.end(row));
    }

    private static Decimal decimal(BigDecimal value, Types.DecimalType type) {
        return Decimal.apply(value, type.precision(), type.scale());
    }

    private static ArrayData array(RepeatedColumn column, int child, int row) {
        int start = column.start(row);
        @Nullable Object[] values = new Object[column.end(row) - start];
        for (int i = 0; i < values.length; i++) {
            values[i] = value(column.children().get(child), start + i);
        }
        return new GenericArrayData(values);
    }
}
