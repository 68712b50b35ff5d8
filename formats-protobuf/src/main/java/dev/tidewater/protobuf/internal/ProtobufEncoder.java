package dev.tidewater.protobuf.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.spi.ColumnPicker;
import dev.tidewater.spi.Encoder;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;

/** Writes each row as one message, from the columns that have its fields' names. */
final class ProtobufEncoder implements Encoder {
    private final Schema schema;
    private final List<ColumnPicker> pickers;
    private final Output out;
    private final MessageWriter writer;

    ProtobufEncoder(Message message, Schema schema, Schema input, boolean nullsAsDefaults) {
        this.schema = schema;
        this.pickers = IntStream.range(0, message.fields.size())
                .mapToObj(schema.columns()::get)
                .map(field -> new ColumnPicker(input, field.name(), field.type(), "Message " + message))
                .toList();
        Writers writers = new Writers(nullsAsDefaults);
        this.out = writers.out;
        this.writer = writers.struct(message, Place.MESSAGE);
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public BytesColumn encode(Batch batch) {
        List<Column> columns =
                pickers.stream().map(picker -> picker.pick(batch)).toList();
        out.messages.clear();
        out.at = 0;
        for (int row = 0; row < batch.size(); row++) {
            try {
                writer.write(columns, row);
            } catch (BadRecordException e) {
                throw batch.badRecord(row, e.reason());
            }
            out.messages.endRow(out.at);
        }
        return out.messages;
    }
}
