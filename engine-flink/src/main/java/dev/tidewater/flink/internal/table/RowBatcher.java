package dev.tidewater.flink.internal.table;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.Utf8;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Copies Flink's rows into columns. A value that its column cannot hold as it is makes a bad record. */
final class RowBatcher {
    private static final int BATCH_ROWS = 1024;
    private static final long BATCH_BYTES = 1 << 20;
    private static final int MICROS_PER_MILLI = 1_000;
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int MILLIS_PER_DAY = 86_400_000;

    private final Schema schema;
    private final String split;
    private final List<Column> columns;
    private final LongColumn offsets = new LongColumn();
    private final Consumer<RowData> fields;
    private long nextOffset;

    RowBatcher(RowType type, Schema schema, String split) {
        this.schema = schema;
        this.split = split;
        columns = Columns.of(schema.asStruct());
        fields = fields(type, schema.columns(), columns, "");
    }

    /** Returns whether the batch is now large enough to pass on. */
    boolean add(RowData row) {
        try {
            fields.accept(row);
        } catch (BadRecordException e) {
            throw e.at(split, nextOffset);
        }
        offsets.append(nextOffset++);
        return offsets.size() == BATCH_ROWS || (offsets.size() % 16 == 0 && Columns.dataBytes(columns) > BATCH_BYTES);
    }

    void drainTo(Consumer<Batch> task) {
        if (offsets.size() > 0) {
            task.accept(new Batch(schema, columns, split, offsets));
            Columns.truncate(columns, 0);
            offsets.clear();
        }
    }

    private static Consumer<RowData> fields(
            LogicalType row, List<NestedField> fields, List<Column> columns, String prefix) {
        RowData.FieldGetter[] getters = new RowData.FieldGetter[fields.size()];
        Appender[] appenders = new Appender[fields.size()];
        for (int i = 0; i < getters.length; i++) {
            LogicalType type = row.getChildren().get(i);
            // Flink does not hold rows to NOT NULL, and would read a null as zero.
            getters[i] = RowData.createFieldGetter(type.copy(true), i);
            appenders[i] = Appender.of(type, fields.get(i), columns.get(i), prefix);
        }
        return values -> {
            for (int i = 0; i < getters.length; i++) {
                appenders[i].append(getters[i].getFieldOrNull(values));
            }
        };
    }

    private static Consumer<ArrayData> elements(LogicalType repeated, RepeatedColumn column, int child, String path) {
        LogicalType type = IcebergTypes.children(repeated).get(child);
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
        NestedField field = column.type().asNestedType().fields().get(child);
        Appender appender = Appender.of(type, field, column.children().get(child), path + ".");
        return values -> {
            for (int i = 0; i < values.size(); i++) {
                appender.append(getter.getElementOrNull(values, i));
            }
        };
    }

    private static Consumer<Object> values(LogicalType type, Column column, String path) {
        return switch (column.type().typeId()) {
            case BOOLEAN, LONG, FLOAT, DOUBLE -> value -> JavaValues.append(column, value);
            case INTEGER, DATE -> value -> ((IntColumn) column).append(((Number) value).intValue());
            case DECIMAL -> value -> appendDecimal(column, ((DecimalData) value).toBigDecimal(), path);
            case TIME -> value -> ((LongColumn) column).append(micros((Integer) value, path));
            case TIMESTAMP -> value -> appendTimestamp(column, (TimestampData) value, MICROS_PER_MILLI, path);
            case TIMESTAMP_NANO -> value -> appendTimestamp(column, (TimestampData) value, NANOS_PER_MILLI, path);
            case STRING -> value -> appendBytes(column, utf8((StringData) value, path), path);
            case STRUCT -> struct(type, (StructColumn) column, path);
            case LIST -> list(type, (RepeatedColumn) column, path);
            case MAP -> map(type, (RepeatedColumn) column, path);
            default -> value -> appendBytes(column, (byte[]) value, path);
        };
    }

    private static Consumer<Object> struct(LogicalType type, StructColumn column, String path) {
        Consumer<RowData> fields = fields(type, column.type().asStructType().fields(), column.fields(), path + ".");
        return value -> {
            fields.accept((RowData) value);
            column.endRow();
        };
    }

    private static Consumer<Object> list(LogicalType type, RepeatedColumn column, String path) {
        Consumer<ArrayData> elements = elements(type, column, 0, path);
        return value -> {
            elements.accept((ArrayData) value);
            column.endRow();
        };
    }

    private static Consumer<Object> map(LogicalType type, RepeatedColumn column, String path) {
        Consumer<ArrayData> keys = elements(type, column, 0, path);
        Consumer<ArrayData> values = elements(type, column, 1, path);
        return value -> {
            keys.accept(((MapData) value).keyArray());
            values.accept(((MapData) value).valueArray());
            column.endRow();
        };
    }

    private static void appendDecimal(Column column, BigDecimal value, String path) {
        try {
            JavaValues.append(column, value);
        } catch (ArithmeticException e) {
            throw doesNotFit(column, value, path);
        }
    }

    private static long micros(int millisOfDay, String path) {
        if (millisOfDay < 0 || millisOfDay >= MILLIS_PER_DAY) {
            throw new BadRecordException("field '" + path + "' is " + millisOfDay + " ms, which is not a time of day");
        }
        return (long) millisOfDay * MICROS_PER_MILLI;
    }

    private static void appendTimestamp(Column column, TimestampData value, int unitsPerMilli, String path) {
        int nanosPerUnit = NANOS_PER_MILLI / unitsPerMilli;
        if (value.getNanoOfMillisecond() % nanosPerUnit != 0) {
            throw doesNotFit(column, value, path);
        }
        // The earliest timestamps fit although their whole milliseconds do not.
        int borrow = value.getMillisecond() < 0 ? 1 : 0;
        long fraction = value.getNanoOfMillisecond() / nanosPerUnit - (long) borrow * unitsPerMilli;
        try {
            ((LongColumn) column)
                    .append(Math.addExact(
                            Math.multiplyExact(value.getMillisecond() + borrow, unitsPerMilli), fraction));
        } catch (ArithmeticException e) {
            throw doesNotFit(column, value, path);
        }
    }

    private static byte[] utf8(StringData value, String path) {
        byte[] bytes = value.toBytes();
        if (Utf8.validUntil(bytes, 0, bytes.length) != bytes.length) {
            throw new BadRecordException(
                    "field '" + path + "' is " + Utf8.quote(bytes, 0, bytes.length) + ", which is not UTF-8");
        }
        return bytes;
    }

    private static void appendBytes(Column column, byte[] bytes, String path) {
        if (column.type() instanceof Types.FixedType fixed && fixed.length() != bytes.length) {
            throw doesNotFit(column, bytes.length + " bytes", path);
        }
        ((BytesColumn) column).append(bytes, 0, bytes.length);
    }

    private static BadRecordException doesNotFit(Column column, Object value, String path) {
        return new BadRecordException(
                "field '" + path + "' is " + value + ", which does not fit a " + Schemas.describe(column.type()));
    }

    private record Appender(Column column, boolean required, String path, Consumer<Object> values) {
        static Appender of(LogicalType type, NestedField field, Column column, String prefix) {
            String path = prefix + field.name();
            return new Appender(column, field.isRequired(), path, RowBatcher.values(type, column, path));
        }

        void append(@Nullable Object value) {
            if (value != null) {
                values.accept(value);
            } else if (required) {
                throw new BadRecordException("field '" + path + "' is null, which it may not be");
            } else {
                column.appendNull();
            }
        }
    }
}
