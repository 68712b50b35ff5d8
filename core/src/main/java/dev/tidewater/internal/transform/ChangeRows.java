package dev.tidewater.internal.transform;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.spi.Changes;
import dev.tidewater.spi.Changes.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** What the change columns say of a batch's rows, held beside the other columns while those go through the steps. */
final class ChangeRows {
    static final Consumer<BadRecordException> THROW = error -> {
        throw error;
    };

    /** By row, the columns that keep their stored value. Few rows have any. */
    Map<Integer, List<String>> unchanged = new HashMap<>();

    /** Takes each bad record among them, and throws unless the pipeline keeps dead letters. */
    Consumer<BadRecordException> rejects = THROW;

    private Kind[] kinds = {};
    private boolean[] refused = {};

    /** The schema without the change columns. */
    static Schema dataOf(Schema changes) {
        return Projection.schemaOf(changes.columns().stream()
                .filter(field -> !Changes.isReserved(field.name()))
                .toList());
    }

    static Schema withChangeColumns(Schema data, boolean hasUnchanged) {
        return Projection.schemaOf(Stream.concat(data.columns().stream(), Changes.fields(hasUnchanged).stream())
                .toList());
    }

    /** Takes note of a new batch, and returns its other columns. */
    List<Column> begin(Batch batch, Changes changes, Consumer<BadRecordException> badRecords) {
        rejects = badRecords;
        if (kinds.length < batch.size()) {
            kinds = new Kind[batch.size()];
            refused = new boolean[batch.size()];
        }
        Arrays.fill(refused, 0, batch.size(), false);
        unchanged.clear();
        for (int row = 0; row < batch.size(); row++) {
            kinds[row] = changes.kind(batch, row);
            addUnchanged(row, changes.unchanged(batch, row));
        }
        List<Column> data = new ArrayList<>();
        List<Types.NestedField> fields = batch.schema().columns();
        for (int i = 0; i < fields.size(); i++) {
            if (!Changes.isReserved(fields.get(i).name())) {
                data.add(batch.columns().get(i));
            }
        }
        return data;
    }

    /** Whether the row has values, as an insert or an update does. */
    boolean isLive(int row) {
        return kinds[row] == Kind.INSERT || kinds[row] == Kind.UPDATE;
    }

    boolean isDelete(int row) {
        return kinds[row] == Kind.DELETE;
    }

    boolean isTruncate(int row) {
        return kinds[row] == Kind.TRUNCATE;
    }

    /** Whether the row is a delete only because a step would not have it. */
    boolean isRefused(int row) {
        return refused[row];
    }

    void refuse(int row) {
        set(row, Kind.DELETE);
        refused[row] = true;
    }

    void set(int row, Kind kind) {
        kinds[row] = kind;
        if (!unchanged.isEmpty() && !isLive(row)) {
            unchanged.remove(row);
        }
    }

    void addUnchanged(int row, List<String> columns) {
        if (!columns.isEmpty() && isLive(row)) {
            unchanged.computeIfAbsent(row, absent -> new ArrayList<>()).addAll(columns);
        }
    }

    /** Forgets the other rows, and returns the batch without them. */
    Batch retain(Batch batch, IntPredicate kept, Picker picker) {
        Map<Integer, List<String>> moved = new HashMap<>();
        picker.clear();
        int count = 0;
        for (int row = 0; row < batch.size(); row++) {
            if (kept.test(row)) {
                picker.pick(row);
                if (!unchanged.isEmpty() && unchanged.containsKey(row)) {
                    moved.put(count, unchanged.get(row));
                }
                kinds[count] = kinds[row];
                refused[count++] = refused[row];
            }
        }
        unchanged = moved;
        return picker.from(batch);
    }

    /** Puts the change columns back after a batch's other columns. */
    static final class Writer {
        private final Schema schema;
        private final List<Column> columns;

        Writer(Schema schema) {
            this.schema = schema;
            this.columns = schema.columns().stream()
                    .filter(field -> Changes.isReserved(field.name()))
                    .map(field -> Column.of(field.type()))
                    .toList();
        }

        Batch write(Batch data, ChangeRows rows) {
            columns.forEach(Column::clear);
            BytesColumn kinds = (BytesColumn) columns.get(0);
            for (int row = 0; row < data.size(); row++) {
                rows.kinds[row].appendTo(kinds);
            }
            for (int row = 0; columns.size() > 1 && row < data.size(); row++) {
                JavaValues.append(columns.get(1), rows.unchanged.isEmpty() ? null : rows.unchanged.get(row));
            }
            List<Column> all = new ArrayList<>(data.columns());
            all.addAll(columns);
            return data.with(schema, all);
        }
    }
}
