package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.spi.ColumnPicker;
import dev.tidewater.spi.Encoder;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** What JSON and CSV do around a row: they pick the declared columns, limit the size, and name the record that fails. */
abstract class RowEncoder implements Encoder {
    final BytesColumn messages = (BytesColumn) Column.of(Types.StringType.get());

    private final Declaration declaration;
    private final List<ColumnPicker> pickers = new ArrayList<>();
    private final List<Column> picked = new ArrayList<>();

    RowEncoder(Declaration declaration, Schema input) {
        this.declaration = declaration;
        for (Types.NestedField field : declaration.schema().columns()) {
            pickers.add(new ColumnPicker(input, field.name(), field.type(), "The format"));
        }
    }

    @Override
    public final Schema schema() {
        return declaration.schema();
    }

    @Override
    public final BytesColumn encode(Batch batch) {
        picked.clear();
        for (ColumnPicker picker : pickers) {
            picked.add(picker.pick(batch));
        }
        messages.clear();
        for (int row = 0; row < batch.size(); row++) {
            try {
                int start = messages.nextStart();
                int end = writeRow(picked, row, start);
                declaration.checkSize(end - start);
                messages.endRow(end);
            } catch (BadRecordException e) {
                throw batch.badRecord(row, e.reason());
            }
        }
        return messages;
    }

    /** Writes a row into {@link #messages} from this index on, and returns where it ends. */
    abstract int writeRow(List<Column> columns, int row, int at);

    final int put(char character, int at) {
        messages.reserveAt(at, 1)[at] = (byte) character;
        return at + 1;
    }

    final int put(byte[] bytes, int at) {
        return messages.writeAt(at, bytes, 0, bytes.length);
    }
}
