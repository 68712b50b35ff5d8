package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.iceberg.internal.write.SpillFile;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A stack of rows, of which all but the top are in a temporary file. */
final class Scratch implements AutoCloseable {
    private static final int RUN_BYTES = 256 << 10;
    private static final int ROWS_BETWEEN_CHECKS = 64;

    private final List<Column> columns;
    private final LongColumn runStarts = new LongColumn();
    private @Nullable SpillFile file;

    /** Rows are appended to these columns, and are later read from them. */
    Scratch(Column... columns) {
        this.columns = List.of(columns);
    }

    /** Follows each row. */
    void push() {
        if (columns.get(0).size() % ROWS_BETWEEN_CHECKS == 0 && Columns.dataBytes(columns) >= RUN_BYTES) {
            if (file == null) {
                file = new SpillFile();
            }
            runStarts.append(file.length());
            file.append(columns);
            Columns.truncate(columns, 0);
        }
    }

    /** Visits the rows, last first, by their index in the columns. Nothing can be pushed afterwards. */
    void popAll(IntConsumer action) {
        popRun(action);
        if (file != null) {
            long end = file.length();
            for (int run = runStarts.size() - 1; run >= 0; run--) {
                file.read(runStarts.get(run), (int) (end - runStarts.get(run)), columns);
                end = runStarts.get(run);
                popRun(action);
            }
        }
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }

    private void popRun(IntConsumer action) {
        for (int row = columns.get(0).size() - 1; row >= 0; row--) {
            action.accept(row);
        }
        Columns.truncate(columns, 0);
    }
}
