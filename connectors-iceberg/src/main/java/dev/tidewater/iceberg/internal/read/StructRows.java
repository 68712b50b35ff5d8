package dev.tidewater.iceberg.internal.read;

import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.iceberg.internal.write.InternalValues;
import dev.tidewater.spi.FileDecoder;
import java.io.IOException;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/** Copies rows that Iceberg hands over as objects into columns. */
final class StructRows<T extends StructLike> implements Rows {
    private static final int ROWS_BETWEEN_SIZE_CHECKS = 16;

    private final CloseableIterable<T> source;
    private final Iterator<T> rows;
    private final ToLongFunction<T> position;
    private final long first;
    private final List<Column> columns;

    /**
     * Takes rows whose leading fields are those of the schema.
     *
     * @param position called once for each row, in order
     * @param first rows before this position are passed over
     */
    StructRows(CloseableIterable<T> source, Schema schema, ToLongFunction<T> position, long first) {
        this.source = source;
        this.rows = source.iterator();
        this.position = position;
        this.first = first;
        this.columns = Columns.of(schema.asStruct());
    }

    @Override
    public @Nullable List<Column> next(LongColumn positions) {
        if (!rows.hasNext()) {
            return null;
        }
        Columns.truncate(columns, 0);
        for (int i = 1; i <= FileDecoder.BATCH_ROWS && rows.hasNext(); i++) {
            T row = rows.next();
            long at = position.applyAsLong(row);
            if (at >= first) {
                positions.append(at);
                appendFields(columns, row);
            }
            if (i % ROWS_BETWEEN_SIZE_CHECKS == 0 && Columns.dataBytes(columns) > FileDecoder.BATCH_BYTES) {
                break;
            }
        }
        return columns;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    /** Takes a value of Iceberg's generic records or of its internal model, in which metadata tables come. */
    static void append(Column column, @Nullable Object value) {
        if (value == null) {
            column.appendNull();
        } else if (column instanceof StructColumn struct) {
            appendFields(struct.fields(), (StructLike) value);
            struct.endRow();
        } else if (column instanceof ListColumn list) {
            ((Collection<?>) value).forEach(element -> append(list.elements(), element));
            list.endRow();
        } else if (column instanceof MapColumn map) {
            ((Map<?, ?>) value).forEach((key, entry) -> {
                append(map.keys(), key);
                append(map.values(), entry);
            });
            map.endRow();
        } else {
            InternalValues.append(column, value);
        }
    }

    private static void appendFields(List<Column> fields, StructLike row) {
        for (int i = 0; i < fields.size(); i++) {
            append(fields.get(i), row.get(i, Object.class));
        }
    }
}
