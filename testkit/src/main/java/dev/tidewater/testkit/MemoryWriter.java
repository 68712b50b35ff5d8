package dev.tidewater.testkit;

import dev.tidewater.column.Batch;
import dev.tidewater.column.Columns;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.testkit.internal.Batches;
import dev.tidewater.testkit.internal.MemoryTable;
import java.util.ArrayList;
import java.util.List;

/** Holds one task's rows until they are staged or committed. It counts as one of the table's connections. */
abstract class MemoryWriter implements SinkWriter {
    final MemoryTable table;
    final List<Row> rows = new ArrayList<>();
    private final int fullAtRows;
    long bytes;

    MemoryWriter(MemoryTable table, int fullAtRows) {
        this.table = table;
        this.fullAtRows = fullAtRows;
        table.connections().incrementAndGet();
    }

    @Override
    public final void write(Batch batch) {
        rows.addAll(Batches.rows(batch));
        bytes += Columns.dataBytes(batch.columns());
    }

    @Override
    public final boolean isFull() {
        return rows.size() >= fullAtRows;
    }

    @Override
    public final void close() {
        table.connections().decrementAndGet();
    }

    final void clear() {
        rows.clear();
        bytes = 0;
    }
}
