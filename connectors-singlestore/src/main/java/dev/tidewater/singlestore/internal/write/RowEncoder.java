package dev.tidewater.singlestore.internal.write;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.singlestore.internal.sql.JsonColumn;
import dev.tidewater.value.ValueWriter;
import java.util.function.BiFunction;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Writes rows as the lines of a load, straight from their columns. One thread uses it. */
final class RowEncoder {
    private final Field[] fields;

    private static final class Field {
        final LoadPlan.Field planned;
        final ValueWriter writer;
        final @Nullable BiFunction<Batch, Column, Column> json;
        Column values;
        Column spelled;

        Field(LoadPlan.Field planned, long longestValue) {
            this.planned = planned;
            writer = FieldWriters.of(planned, longestValue);
            json = planned.source().type().isNestedType() ? new JsonColumn(planned.source()).encoder() : null;
            values = Column.of(planned.source().type());
            spelled = values;
        }
    }

    /** @throws PipelineException if a column of the table cannot hold its type */
    RowEncoder(LoadPlan plan) {
        fields = plan.fields().stream()
                .map(field -> new Field(field, plan.longestValue()))
                .toArray(Field[]::new);
    }

    static BytesColumn newText() {
        return (BytesColumn) Column.of(Types.BinaryType.get());
    }

    /** Appends all lines of a batch as one value of the text, or none of them if one is bad. */
    void append(Batch batch, BytesColumn text) {
        begin(batch);
        int at = text.nextStart();
        for (int row = 0, rows = batch.size(); row < rows; row++) {
            for (int field = 0; field < fields.length; field++) {
                at = write(field, batch, row, text, at);
            }
            text.bytes()[at - 1] = '\n';
        }
        text.endRow(at);
    }

    /** Comes before {@link #write} for each batch. */
    void begin(Batch batch) {
        for (Field field : fields) {
            field.values = batch.columns().get(field.planned.index());
            field.spelled = field.json == null ? field.values : field.json.apply(batch, field.values);
        }
    }

    /** Writes a value and a tab, and returns where they end. */
    int write(int index, Batch batch, int row, BytesColumn text, int at) {
        Field field = fields[index];
        try {
            if (!field.values.isNull(row)) {
                int end = field.writer.write(field.spelled, row, text, at);
                text.reserveAt(end, 1)[end] = '\t';
                return end + 1;
            }
            if (field.planned.column().nullable()) {
                return writeNull(text, at);
            }
            throw new BadRecordException("null, and the table's column is NOT NULL");
        } catch (BadRecordException e) {
            throw batch.badRecord(row, "column '" + field.planned.source().name() + "' is " + e.reason());
        }
    }

    static int writeNull(BytesColumn text, int at) {
        byte[] out = text.reserveAt(at, 3);
        out[at] = '\\';
        out[at + 1] = 'N';
        out[at + 2] = '\t';
        return at + 3;
    }
}
