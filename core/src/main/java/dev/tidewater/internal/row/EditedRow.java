package dev.tidewater.internal.row;

import dev.tidewater.PipelineException;
import dev.tidewater.Row;
import dev.tidewater.column.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** One value laid over a row, or over nothing. */
public record EditedRow(
        @Nullable Row base, String column, @Nullable Object value) implements Row {
    public EditedRow {
        Objects.requireNonNull(column, "column");
    }

    @Override
    public List<String> columns() {
        List<String> columns = new ArrayList<>(base == null ? List.of() : base.columns());
        if (!columns.contains(column)) {
            columns.add(column);
        }
        return List.copyOf(columns);
    }

    @Override
    @SuppressWarnings("unchecked") // The value is of this class, or of its box.
    public <T> @Nullable T get(String name, Class<T> type) {
        if (name.equals(column) || (name.equalsIgnoreCase(column) && !columns().contains(name))) {
            return (T) (value == null || JavaTypes.boxed(type).isInstance(value) ? value : converted(type));
        }
        if (base == null) {
            throw new PipelineException("the row has no column '" + name + "'");
        }
        return base.get(name, type);
    }

    @Override
    public String toString() {
        return ColumnRow.describe(this);
    }

    // By way of a column, so that a row made in a test converts as a row of a batch does.
    private @Nullable Object converted(Class<?> wanted) {
        Type type = JavaTypes.primitiveOf(wanted);
        if (type == null) {
            throw new PipelineException("'" + column + "' cannot be read as " + wanted.getName());
        }
        Column scratch = Column.of(type);
        Appenders.of(type, column).append(scratch, Objects.requireNonNull(value));
        return new Readers().of(wanted, type, column).read(scratch, 0);
    }
}
