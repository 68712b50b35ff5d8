package dev.tidewater.internal.row;

import dev.tidewater.PipelineException;
import dev.tidewater.Row;
import dev.tidewater.column.Column;
import dev.tidewater.internal.expression.Formula;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Appends a {@link Row} or a record to columns that stand side by side, by name. For one thread. */
public final class RowAppender {
    private final List<Types.NestedField> schema;
    private final Appenders.Field[] fields;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final Map<Class<?>, MethodHandle[]> accessors = new HashMap<>();
    private final int[] allFields;
    private final boolean[] given;
    private final int[] oneRow = new int[1];

    /** Errors name a field with this before it. */
    public RowAppender(Types.StructType struct, String path) {
        this.schema = struct.fields();
        this.fields = schema.stream()
                .map(field -> new Appenders.Field(field, path + field.name()))
                .toArray(Appenders.Field[]::new);
        this.allFields = IntStream.range(0, fields.length).toArray();
        this.given = new boolean[fields.length];
    }

    /** Whether a value is this view, or was made from it by {@link Row#with}. */
    public static boolean restsOn(Object value, Object view) {
        Object rest = value;
        while (rest instanceof EditedRow edit) {
            rest = edit.base();
        }
        return rest == view && view instanceof ColumnRow;
    }

    public void append(List<Column> columns, Object value) {
        append(columns::get, value);
    }

    /** The same, where each column is asked for by its index. */
    public void append(IntFunction<Column> columns, Object value) {
        if (value instanceof Row row) {
            appendRow(columns, row, allFields);
            return;
        }
        MethodHandle[] handles = accessors.get(((Record) value).getClass());
        if (handles == null) {
            handles = accessorsOf(value.getClass());
            accessors.put(value.getClass(), handles);
        }
        for (int i = 0; i < fields.length; i++) {
            fields[i].append(columns.apply(i), Records.call(handles[i], value));
        }
    }

    /**
     * Appends the values that were set, which must be in the schema. Those of the wanted fields that were not set must be
     * in the row beneath. The other columns are left alone.
     */
    public void appendRow(IntFunction<Column> columns, Row row, int[] wanted) {
        Arrays.fill(given, false);
        Row rest = row;
        while (rest instanceof EditedRow edit) {
            int index = indexOf(edit.column());
            if (!given[index]) {
                given[index] = true;
                fields[index].append(columns.apply(index), edit.value());
            }
            rest = edit.base();
        }
        for (int index : wanted) {
            if (!given[index]) {
                pass(rest, index, columns.apply(index));
            }
        }
    }

    private void pass(@Nullable Row row, int index, Column target) {
        String name = schema.get(index).name();
        if (row == null) {
            throw new PipelineException(
                    "the row has no value for '" + fields[index].name() + "'. Give it one, or null");
        }
        if (row instanceof ColumnRow view) {
            Column source = view.column(name);
            if (source.type().equals(target.type()) && !source.isNull(view.index())) {
                oneRow[0] = view.index();
                target.appendRows(source, oneRow, 0, 1);
                return;
            }
        }
        fields[index].append(target, row.get(name));
    }

    private int indexOf(String name) {
        Integer index = indexes.get(name);
        if (index == null) {
            index = Formula.indexOf(schema, name);
            indexes.put(name, index);
        }
        return index;
    }

    private MethodHandle[] accessorsOf(Class<?> record) {
        MethodHandle[] handles = new MethodHandle[fields.length];
        RecordComponent[] components = record.getRecordComponents();
        for (RecordComponent component : components) {
            handles[Records.fieldOf(component, schema)] = Records.accessor(component);
        }
        if (components.length != fields.length || Arrays.asList(handles).contains(null)) {
            throw new PipelineException(record.getSimpleName() + " must have one component for each of "
                    + schema.stream().map(Types.NestedField::name).toList());
        }
        return handles;
    }
}
