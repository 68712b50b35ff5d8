package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.spi.ColumnPicker;
import dev.tidewater.spi.Encoder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Hands on one string column as the messages, with no copy. */
public final class TextEncoder implements Encoder {
    private final Declaration declaration;
    private final ColumnPicker picker;

    public TextEncoder(Declaration declaration, Schema input) {
        this.declaration = declaration;
        this.picker = new ColumnPicker(input, schema().columns().get(0).name(), Types.StringType.get(), "The format");
    }

    @Override
    public Schema schema() {
        return declaration.schema();
    }

    @Override
    public BytesColumn encode(Batch batch) {
        BytesColumn messages = (BytesColumn) picker.pick(batch);
        for (int row = 0; row < messages.size(); row++) {
            try {
                declaration.checkSize(messages.end(row) - messages.start(row));
            } catch (BadRecordException e) {
                throw batch.badRecord(row, e.reason());
            }
        }
        return messages;
    }
}
