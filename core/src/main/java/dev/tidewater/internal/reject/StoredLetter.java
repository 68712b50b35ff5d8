package dev.tidewater.internal.reject;

import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.spi.ColumnPicker;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Header;
import dev.tidewater.value.Schemas;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** A row of a table of dead letters, as the message that it was. It is lent, like its batch. */
record StoredLetter(Batch batch, int row) implements Envelope {
    static void requireColumns(Source table) {
        Schema found = table.schema();
        for (Types.NestedField wanted : LetterTable.SCHEMA.columns()) {
            Type type = found.asStruct().fieldType(wanted.name());
            if (type == null || type.typeId() != wanted.type().typeId()) {
                throw new PipelineException(table + " does not hold dead letters: it has no column '" + wanted.name()
                        + "' of type " + Schemas.describe(wanted.type()));
            }
        }
    }

    boolean isOf(String pipeline) {
        return pipeline.equals(get("pipeline"));
    }

    boolean hasPayload() {
        return !Letter.Payload.NONE.text().equals(get("payload"));
    }

    long offset() {
        return batch.offsets().get(row);
    }

    /** Empty for a record that came from none. */
    @Override
    public String topic() {
        return Objects.toString(get("topic"), "");
    }

    @Override
    public int partition() {
        return get("source_partition") instanceof Integer partition ? partition : 0;
    }

    @Override
    public @Nullable ByteBuffer key() {
        return (ByteBuffer) get("key");
    }

    @Override
    public @Nullable ByteBuffer value() {
        return (ByteBuffer) get("value");
    }

    @Override
    public List<Header> headers() {
        ListColumn lists = (ListColumn) column("headers");
        List<Column> pair = ((StructColumn) lists.elements()).fields();
        return IntStream.range(lists.start(row), lists.end(row))
                .mapToObj(i ->
                        new Header(String.valueOf(JavaValues.get(pair.get(0), i)), ByteBuffers.toByteArray((ByteBuffer)
                                JavaValues.get(pair.get(1), i))))
                .toList();
    }

    @Override
    public byte @Nullable [] lastHeader(String name) {
        byte[] value = null;
        for (Header header : headers()) {
            value = header.name().equals(name) ? header.value() : value;
        }
        return value;
    }

    @Override
    public @Nullable Instant timestamp() {
        return get("source_timestamp") instanceof OffsetDateTime time ? time.toInstant() : null;
    }

    private @Nullable Object get(String name) {
        return JavaValues.get(column(name), row);
    }

    private Column column(String name) {
        return batch.columns().get(ColumnPicker.indexOf(batch.schema(), name, "A replay"));
    }
}
