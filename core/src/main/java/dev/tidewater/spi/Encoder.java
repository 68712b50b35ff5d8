package dev.tidewater.spi;

import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import java.util.List;
import org.apache.iceberg.Schema;

/** Encodes rows as messages, straight from their columns. One thread uses it. */
public interface Encoder {
    /** The fields that each message holds, in order. */
    Schema schema();

    /**
     * Returns a message for each row, with no line break after it. A row that is no message at all, such as a null in
     * plain text, is null. The column is lent until the next call, and may be one of the batch's own.
     *
     * @throws dev.tidewater.BadRecordException naming the record, the field and the cause
     */
    BytesColumn encode(Batch batch);

    /** Headers that every message needs, such as a schema's id. Ask after {@link #encode}. */
    default List<Header> headers() {
        return List.of();
    }
}
