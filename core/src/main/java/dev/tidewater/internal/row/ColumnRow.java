package dev.tidewater.internal.row;

import dev.tidewater.PipelineException;
import dev.tidewater.Row;
import dev.tidewater.column.Column;
import dev.tidewater.internal.expression.Formula;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A view of one row of a batch, or of a struct in it. */
final class ColumnRow implements Row {
    private final Layout layout;
    private final List<Column> columns;
    private final int row;
    private final long call;

    ColumnRow(Layout layout, List<Column> columns, int row) {
        this.layout = layout;
        this.columns = columns;
        this.row = row;
        this.call = layout.readers.call();
    }

    @Override
    public List<String> columns() {
        return layout.fields.stream().map(Types.NestedField::name).toList();
    }

    @Override
    @SuppressWarnings("unchecked") // The reader was made for this class, or for its box.
    public <T> @Nullable T get(String column, Class<T> type) {
        Slot slot = layout.slot(column);
        return (T) slot.reader(type, layout.readers).read(column(slot), row);
    }

    @Override
    public boolean isNull(String column) {
        return column(column).isNull(row);
    }

    @Override
    public String toString() {
        return describe(this);
    }

    static String describe(Row row) {
        return row.columns().stream()
                .map(column -> column + "=" + row.get(column))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    Column column(String name) {
        return column(layout.slot(name));
    }

    int index() {
        return row;
    }

    private Column column(Slot slot) {
        // The columns are filled again, so a view that was kept would show another row's values.
        if (call != layout.readers.call()) {
            throw new PipelineException("a Row was used after the function that it was passed to had returned");
        }
        return columns.get(slot.index);
    }

    /** What the views of one struct type share: each name is looked up once. */
    static final class Layout {
        private final List<Types.NestedField> fields;
        private final Readers readers;
        private final Map<String, Slot> slots = new HashMap<>();

        Layout(Types.StructType struct, Readers readers) {
            this.fields = struct.fields();
            this.readers = readers;
        }

        private Slot slot(String name) {
            Slot slot = slots.get(name);
            if (slot == null) {
                int index = Formula.indexOf(fields, name);
                slot = new Slot(index, fields.get(index));
                slots.put(name, slot);
            }
            return slot;
        }
    }

    private static final class Slot {
        private final int index;
        private final Types.NestedField field;
        private final Map<Class<?>, Readers.Reader> byClass = new HashMap<>();

        Slot(int index, Types.NestedField field) {
            this.index = index;
            this.field = field;
        }

        Readers.Reader reader(Class<?> type, Readers readers) {
            Readers.Reader reader = byClass.get(type);
            if (reader == null) {
                reader = readers.of(type, field.type(), field.name());
                byClass.put(type, reader);
            }
            return reader;
        }
    }
}
