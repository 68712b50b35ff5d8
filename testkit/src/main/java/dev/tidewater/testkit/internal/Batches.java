package dev.tidewater.testkit.internal;

import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.testkit.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Converts between batches and rows of Java values. */
public final class Batches {
    private Batches() {}

    public static Batch of(Schema schema, List<Row> rows) {
        List<Column> columns = Columns.of(schema.asStruct());
        LongColumn offsets = new LongColumn();
        for (Row row : rows) {
            append(schema, columns, row.values());
            offsets.append(row.offset());
        }
        return new Batch(schema, columns, rows.get(0).split(), offsets);
    }

    public static List<Row> rows(Batch batch) {
        List<Row> rows = new ArrayList<>();
        for (int row = 0; row < batch.size(); row++) {
            List<@Nullable Object> values = new ArrayList<>();
            for (Column column : batch.columns()) {
                values.add(JavaValues.get(column, row));
            }
            rows.add(new Row(batch.split(), batch.offsets().get(row), values));
        }
        return rows;
    }

    private static void append(Schema schema, List<Column> columns, List<@Nullable Object> values) {
        if (values.size() != columns.size()) {
            throw new IllegalArgumentException(
                    "The row " + values + " has " + values.size() + " values for " + columns.size() + " columns");
        }
        for (int i = 0; i < columns.size(); i++) {
            Object value = values.get(i);
            try {
                JavaValues.append(columns.get(i), value);
            } catch (ClassCastException e) {
                Types.NestedField field = schema.columns().get(i);
                throw new IllegalArgumentException(
                        "Column '" + field.name() + "' is of type " + field.type() + ", and cannot take the "
                                + Objects.requireNonNull(value).getClass().getName() + " " + value,
                        e);
            }
        }
    }
}
