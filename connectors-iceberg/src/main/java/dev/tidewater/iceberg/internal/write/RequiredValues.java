package dev.tidewater.iceberg.internal.write;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Finds the first row with a null where the table allows none. Null counts clear a good batch without reading a row. */
public final class RequiredValues {
    private record Violation(int row, String path) {}

    private RequiredValues() {}

    /** Checks these top-level fields, each of which has a column. */
    public static void check(List<NestedField> fields, List<Column> columns, Batch batch) {
        Violation first = first(fields, columns, null);
        if (first != null) {
            String reason = "field '" + first.path + "' is null, and the table requires a value";
            List<BadRecordException> bad = new ArrayList<>(List.of(batch.badRecord(first.row, reason)));
            // The other nulls of a top-level column are found cheaply, and spare dead letters a try for each.
            int index = fields.stream().map(NestedField::name).toList().indexOf(first.path);
            for (int row = first.row + 1; index >= 0 && fields.get(index).isRequired() && row < batch.size(); row++) {
                if (columns.get(index).isNull(row)) {
                    bad.add(batch.badRecord(row, reason));
                }
            }
            BadRecordException.throwIfAny(bad);
        }
    }

    private static @Nullable Violation first(List<NestedField> fields, List<Column> columns, @Nullable Column struct) {
        Violation first = null;
        for (int i = 0; i < fields.size(); i++) {
            NestedField field = fields.get(i);
            Column column = columns.get(i);
            // A field is null wherever its struct is, and that is no fault of the field's.
            if (field.isRequired() && column.nullCount() > (struct == null ? 0 : struct.nullCount())) {
                int row = 0;
                while (!column.isNull(row) || (struct != null && struct.isNull(row))) {
                    row++;
                }
                first = earlier(first, new Violation(row, field.name()));
            }
            Violation inner = within(field, column);
            if (inner != null) {
                first = earlier(first, new Violation(inner.row, field.name() + "." + inner.path));
            }
        }
        return first;
    }

    private static @Nullable Violation within(NestedField field, Column column) {
        if (column instanceof StructColumn struct) {
            return first(field.type().asStructType().fields(), struct.fields(), struct);
        }
        if (column instanceof RepeatedColumn runs) {
            Violation entry = first(field.type().asNestedType().fields(), runs.children(), null);
            if (entry != null) {
                int row = 0;
                while (runs.end(row) <= entry.row) {
                    row++;
                }
                return new Violation(row, entry.path);
            }
        }
        return null;
    }

    private static Violation earlier(@Nullable Violation first, Violation second) {
        return first == null || second.row < first.row ? second : first;
    }
}
