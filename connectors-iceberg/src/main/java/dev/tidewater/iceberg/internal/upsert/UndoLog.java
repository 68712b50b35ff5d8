package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import org.apache.iceberg.types.Types;

/** The entries that a commit has replaced, so that losing a race costs as much as the change, and not the table. */
final class UndoLog implements AutoCloseable {
    private final BytesColumn keys = (BytesColumn) Column.of(Types.BinaryType.get());
    private final BytesColumn orders = (BytesColumn) Column.of(Types.BinaryType.get());
    private final LongColumn places = new LongColumn();
    private final IntColumn duplicates = (IntColumn) Column.of(Types.IntegerType.get());
    private final Scratch rows = new Scratch(keys, orders, places, duplicates);

    void add(Slice key, Entry replaced) {
        key.appendTo(keys);
        replaced.order.appendTo(orders);
        places.append(replaced.place);
        duplicates.append(replaced.duplicates);
        rows.push();
    }

    void restore(KeyIndex index) {
        Slice key = new Slice();
        Slice order = new Slice();
        Entry entry = new Entry();
        rows.popAll(row ->
                index.put(key.view(keys, row), entry.set(places.get(row), order.view(orders, row), duplicates.get(row))));
    }

    @Override
    public void close() {
        rows.close();
    }
}
