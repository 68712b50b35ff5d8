package dev.tidewater.internal.transform;

import dev.tidewater.Row;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.internal.row.RowAppender;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * Gathers what a user's function returns for the rows of a batch.
 *
 * <p>Most functions set a few columns and leave the rest. Those are not copied row by row: a column lags behind until a
 * value is set in it or the batch ends, and then takes all that it missed from the input at once.
 */
final class MappedRows {
    private static final int NO_SOURCE = -1;

    private final Schema schema;
    private final RowAppender appender;
    private final List<Column> columns;
    private final Picker origins = new Picker();
    // For each column, the input's of the same name and type.
    private final int[] sources;
    private final IntFunction<Column> upToDate = this::upToDate;

    private List<Column> inputs = List.of();
    // The columns that cannot lag, because each value needs a check or a conversion.
    private int[] checked = {};

    MappedRows(Schema input, Schema output) {
        this.schema = output;
        this.appender = new RowAppender(output.asStruct(), "");
        this.columns = Columns.of(output.asStruct());
        this.sources = output.columns().stream()
                .mapToInt(field -> sourceOf(field, input))
                .toArray();
    }

    void begin(Batch input) {
        Columns.truncate(columns, 0);
        origins.clear();
        inputs = input.columns();
        checked = IntStream.range(0, sources.length).filter(this::needsCheck).toArray();
    }

    /** Adds a result of the function, which was given this argument for this row. */
    void add(Object result, Object argument, int row) {
        if (RowAppender.restsOn(result, argument)) {
            appender.appendRow(upToDate, (Row) result, checked);
        } else {
            appender.append(upToDate, result);
        }
        origins.pick(row);
    }

    /** Drops what a result that failed has left in the columns. */
    void undo() {
        for (Column column : columns) {
            column.truncate(Math.min(column.size(), origins.size()));
        }
    }

    Batch end(Batch input) {
        List<Column> output = new ArrayList<>();
        for (int i = 0; i < sources.length; i++) {
            output.add(origins.isWhole(input) && isUntouched(i) ? inputs.get(sources[i]) : upToDate(i));
        }
        return origins.batch(input, schema, output);
    }

    private boolean needsCheck(int index) {
        return sources[index] == NO_SOURCE
                || (schema.columns().get(index).isRequired()
                        && inputs.get(sources[index]).nullCount() > 0);
    }

    private boolean isUntouched(int index) {
        Column column = columns.get(index);
        return column.size() == 0
                && sources[index] != NO_SOURCE
                && column.type().equals(inputs.get(sources[index]).type());
    }

    private Column upToDate(int index) {
        Column column = columns.get(index);
        if (column.size() < origins.size()) {
            origins.catchUp(column, inputs.get(sources[index]));
        }
        return column;
    }

    // Types are compared as text, which leaves out the ids of nested fields.
    private static int sourceOf(Types.NestedField field, Schema input) {
        Types.NestedField source = input.asStruct().field(field.name());
        return source != null && Schemas.describe(source.type()).equals(Schemas.describe(field.type()))
                ? input.columns().indexOf(source)
                : NO_SOURCE;
    }
}
