package dev.tidewater.flink.internal.flow;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.StructColumn;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Copies columns into Flink's rows, of the types that Iceberg's own connector for Flink gives them. */
final class FlinkRows {
    private static final int MICROS_PER_MILLI = 1_000;
    private static final int NANOS_PER_MILLI = 1_000_000;

    private FlinkRows() {}

    static List<RowData> of(Batch batch) {
        List<RowData> rows = new ArrayList<>(batch.size());
        List<Column> columns = batch.columns();
        for (int row = 0; row < batch.size(); row++) {
            GenericRowData values = new GenericRowData(columns.size());
            for (int i = 0; i < columns.size(); i++) {
                try {
                    values.setField(i, value(columns.get(i), row));
                } catch (BadRecordException e) {
                    throw batch.badRecord(
                            row, "field '" + batch.schema().columns().get(i).name() + "' " + e.reason());
                }
            }
            rows.add(values);
        }
        return rows;
    }

    private static @Nullable Object value(Column column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        return switch (column.type().typeId()) {
            case DATE -> ((IntColumn) column).get(row);
            case TIME -> millisOfDay((LongColumn) column, row);
            case TIMESTAMP -> timestamp(((LongColumn) column).get(row), MICROS_PER_MILLI);
            case TIMESTAMP_NANO -> timestamp(((LongColumn) column).get(row), NANOS_PER_MILLI);
            case STRING -> StringData.fromBytes(bytes((BytesColumn) column, row));
            case UUID, FIXED, BINARY -> bytes((BytesColumn) column, row);
            case DECIMAL -> decimal(column, row);
            case STRUCT -> struct((StructColumn) column, row);
            case LIST -> list((ListColumn) column, row);
            case MAP -> map((MapColumn) column, row);
            default -> JavaValues.get(column, row);
        };
    }

    private static int millisOfDay(LongColumn column, int row) {
        if (column.get(row) % MICROS_PER_MILLI != 0) {
            throw new BadRecordException("holds " + JavaValues.get(column, row)
                    + ", and Flink's TIME ends at milliseconds. Cast it to a string in the flow.");
        }
        return (int) (column.get(row) / MICROS_PER_MILLI);
    }

    private static TimestampData timestamp(long units, int unitsPerMilli) {
        return TimestampData.fromEpochMillis(
                Math.floorDiv(units, unitsPerMilli),
                Math.floorMod(units, unitsPerMilli) * (NANOS_PER_MILLI / unitsPerMilli));
    }

    private static byte[] bytes(BytesColumn column, int row) {
        return Arrays.copyOfRange(column.bytes(), column.start(row), column.end(row));
    }

    private static DecimalData decimal(Column column, int row) {
        Types.DecimalType type = (Types.DecimalType) column.type();
        return column instanceof LongColumn narrow
                ? DecimalData.fromUnscaledLong(narrow.get(row), type.precision(), type.scale())
                : Objects.requireNonNull(DecimalData.fromBigDecimal(
                        (BigDecimal) JavaValues.get(column, row), type.precision(), type.scale()));
    }

    private static RowData struct(StructColumn column, int row) {
        GenericRowData fields = new GenericRowData(column.fields().size());
        for (int i = 0; i < fields.getArity(); i++) {
            fields.setField(i, value(column.fields().get(i), row));
        }
        return fields;
    }

    private static ArrayData list(ListColumn column, int row) {
        return new GenericArrayData(slice(column.elements(), column.start(row), column.end(row)));
    }

    private static MapData map(MapColumn column, int row) {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        for (int i = column.start(row); i < column.end(row); i++) {
            entries.put(value(column.keys(), i), value(column.values(), i));
        }
        return new GenericMapData(entries);
    }

    private static @Nullable Object[] slice(Column column, int from, int to) {
        @Nullable Object[] values = new Object[to - from];
        for (int i = from; i < to; i++) {
            values[i - from] = value(column, i);
        }
        return values;
    }
}
