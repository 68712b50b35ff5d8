package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.iceberg.internal.write.SpillFile;
import java.util.List;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The entries that a commit has replaced, so that losing a race costs as much as the change, and not the table. */
final class UndoLog implements AutoCloseable {
    private static final int RUN_ROWS = 4096;

    private final BytesColumn keys = (BytesColumn) Column.of(Types.BinaryType.get());
    private final BytesColumn orders = (BytesColumn) Column.of(Types.BinaryType.get());
    private final LongColumn places = new LongColumn();
    private final IntColumn duplicates = (IntColumn) Column.of(Types.IntegerType.get());
    private final List<Column> columns = List.of(keys, orders, places, duplicates);
    // All but the latest entries are in a temporary file, in runs.
    private final LongColumn runStarts = new LongColumn();
    private @Nullable SpillFile file;

    void add(Slice key, Entry replaced) {
        key.appendTo(keys);
        replaced.order.appendTo(orders);
        places.append(replaced.place);
        duplicates.append(replaced.duplicates);
        if (places.size() == RUN_ROWS) {
            if (file == null) {
                file = new SpillFile();
            }
            runStarts.append(file.length());
            file.append(columns);
            Columns.truncate(columns, 0);
        }
    }

    /** Puts the entries back, last first. */
    void restore(KeyIndex index) {
        restoreRun(index);
        if (file != null) {
            long end = file.length();
            for (int run = runStarts.size() - 1; run >= 0; run--) {
                file.read(runStarts.get(run), (int) (end - runStarts.get(run)), columns);
                end = runStarts.get(run);
                restoreRun(index);
            }
        }
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }

    private void restoreRun(KeyIndex index) {
        Slice key = new Slice();
        Slice order = new Slice();
        Entry entry = new Entry();
        for (int row = places.size() - 1; row >= 0; row--) {
            index.put(key.view(keys, row), entry.set(places.get(row), order.view(orders, row), duplicates.get(row)));
        }
        Columns.truncate(columns, 0);
    }
}
