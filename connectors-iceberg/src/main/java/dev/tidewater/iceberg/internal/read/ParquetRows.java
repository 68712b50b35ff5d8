package dev.tidewater.iceberg.internal.read;

import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.iceberg.internal.write.InternalValues;
import dev.tidewater.parquet.ParquetScan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A Parquet file's rows, read straight into columns, with the fields that it lacks and without its deleted rows. */
final class ParquetRows implements Rows {
    private final ParquetScan scan;
    private final @Nullable PositionDeleteIndex deleted;
    private final List<Column> columns = new ArrayList<>();
    private final List<Constant> constants = new ArrayList<>();
    private final List<Column> survivors;
    private int[] kept = {};

    private record Constant(Column column, @Nullable Object value) {}

    /** @param constants by field id, the values of the schema's fields that the scan does not read */
    ParquetRows(Schema schema, ParquetScan scan, Map<Integer, ?> constants, @Nullable PositionDeleteIndex deleted) {
        this.scan = scan;
        this.deleted = deleted;
        this.survivors = Columns.of(schema.asStruct());
        int read = 0;
        for (Types.NestedField field : schema.columns()) {
            if (read < scan.fields().size() && scan.fields().get(read).fieldId() == field.fieldId()) {
                columns.add(scan.columns().get(read++));
                continue;
            }
            Object value =
                    constants.containsKey(field.fieldId()) ? constants.get(field.fieldId()) : field.initialDefault();
            if (value == null && field.isRequired()) {
                throw new IllegalStateException("it lacks the required column '" + field.name() + "'");
            }
            Constant constant = new Constant(Column.of(field.type()), value);
            this.constants.add(constant);
            columns.add(constant.column());
        }
    }

    @Override
    public @Nullable List<Column> next(LongColumn positions) {
        int rows = scan.next();
        if (rows == 0) {
            return null;
        }
        for (Constant constant : constants) {
            while (constant.column().size() < rows) {
                InternalValues.append(constant.column(), constant.value());
            }
            constant.column().truncate(rows);
        }
        if (kept.length < rows) {
            kept = new int[rows];
        }
        long first = scan.firstRow();
        for (int row = 0; row < rows; row++) {
            if (deleted == null || !deleted.isDeleted(first + row)) {
                kept[positions.size()] = row;
                positions.append(first + row);
            }
        }
        if (positions.size() == rows) {
            return columns;
        }
        Columns.truncate(survivors, 0);
        Columns.appendRows(survivors, columns, kept, 0, positions.size());
        return survivors;
    }

    @Override
    public void close() {}
}
