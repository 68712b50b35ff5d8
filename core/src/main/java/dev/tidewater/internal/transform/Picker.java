package dev.tidewater.internal.transform;

import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import org.apache.iceberg.Schema;

/** Builds a batch from chosen rows of another, each as often as it was picked. Rows keep their source offsets. */
public final class Picker {
    private final List<Column> copies = new ArrayList<>();
    private final LongColumn offsets = new LongColumn();
    private int[] rows = {};
    private int count;
    private boolean isPrefix = true;

    public void clear() {
        count = 0;
        isPrefix = true;
    }

    public void pick(int row) {
        if (count == rows.length) {
            rows = Arrays.copyOf(rows, Math.max(16, 2 * count));
        }
        isPrefix &= row == count;
        rows[count++] = row;
    }

    /** Picks the rows whose flag is set, and no others. */
    void pickWhere(boolean[] flags, int size) {
        if (rows.length < size) {
            rows = new int[size];
        }
        int[] picked = rows;
        int next = 0;
        for (int row = 0; row < size; row++) {
            picked[next] = row;
            next += flags[row] ? 1 : 0;
        }
        count = next;
        isPrefix = next == size;
    }

    /** The rows of the input from one up to another. */
    Batch range(Batch input, int from, int to) {
        if (to - from == input.size()) {
            return input;
        }
        clear();
        for (int row = from; row < to; row++) {
            pick(row);
        }
        return from(input);
    }

    /** The rows of the input whose offsets fail a test. */
    public Batch without(Batch input, LongPredicate isLeftOut) {
        return without(input, 0, input.size(), isLeftOut);
    }

    /** The same, of the rows from one up to another. */
    public Batch without(Batch input, int from, int to, LongPredicate isLeftOut) {
        clear();
        for (int row = from; row < to; row++) {
            if (!isLeftOut.test(input.offsets().get(row))) {
                pick(row);
            }
        }
        return from(input);
    }

    /** How many rows have been picked. */
    int size() {
        return count;
    }

    /** Appends the source's value for each pick that the target has no row for yet. */
    void catchUp(Column target, Column source) {
        target.appendRows(source, rows, target.size(), count);
    }

    /** The picked rows of the input, whole. */
    public Batch from(Batch input) {
        return isWhole(input) ? input : batch(input, input.schema(), gather(input, input.columns()));
    }

    /** The picked rows of some of the input's columns, in a list that may be changed. Give the same ones each time. */
    List<Column> gather(Batch input, List<Column> columns) {
        if (isWhole(input)) {
            return new ArrayList<>(columns);
        }
        for (int i = 0; i < columns.size(); i++) {
            if (i == copies.size()) {
                copies.add(Column.of(columns.get(i).type()));
            }
            copies.get(i).clear();
            copies.get(i).appendRows(columns.get(i), rows, 0, count);
        }
        return new ArrayList<>(copies);
    }

    /** A batch of columns that have a row for each pick. */
    Batch batch(Batch input, Schema schema, List<Column> columns) {
        if (isWhole(input)) {
            return input.with(schema, columns);
        }
        offsets.clear();
        offsets.appendRows(input.offsets(), rows, 0, count);
        return new Batch(schema, columns, input.split(), offsets);
    }

    /** The picked rows, with one column replaced by another that has a row for each pick. */
    Batch replacing(Batch input, int index, Column replacement, Schema schema) {
        List<Column> others = new ArrayList<>(input.columns());
        others.remove(index);
        List<Column> columns = gather(input, others);
        columns.add(index, replacement);
        return batch(input, schema, columns);
    }

    /** Whether each row was picked once, in order. */
    boolean isWhole(Batch input) {
        return isPrefix && count == input.size();
    }
}
