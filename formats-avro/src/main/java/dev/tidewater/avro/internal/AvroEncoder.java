package dev.tidewater.avro.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.spi.Encoder;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.Schema;

/** Encodes each row as one datum. */
final class AvroEncoder implements Encoder {
    private final Schema schema;
    private final Function<List<Column>, Writer> compiler;
    private final boolean withoutLength;
    private final Output out = new Output();
    private List<Column> columns;
    private Writer writer;

    AvroEncoder(Schema schema, Schema input, boolean withoutLength, Function<List<Column>, Writer> compiler) {
        this.schema = schema;
        this.withoutLength = withoutLength;
        this.compiler = compiler;
        // Rows that cannot fit are refused now, before any data moves.
        this.columns = Columns.of(input.asStruct());
        this.writer = compiler.apply(columns);
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public BytesColumn encode(Batch batch) {
        // Columns are equal only to themselves, and most batches come in the same ones.
        if (!columns.equals(batch.columns())) {
            columns = List.copyOf(batch.columns());
            writer = compiler.apply(columns);
        }
        out.clear();
        for (int row = 0; row < batch.size(); row++) {
            try {
                writer.write(row, out);
            } catch (Misfit e) {
                throw batch.badRecord(row, e.reason());
            } catch (BadRecordException e) {
                throw batch.badRecord(row, e.reason());
            }
            if (withoutLength) {
                out.dropFirstNumber();
            }
            out.endMessage();
        }
        return out.messages;
    }
}
