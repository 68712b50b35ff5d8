package dev.tidewater.spi;

import dev.tidewater.column.Column;
import java.util.List;

/** Decodes messages straight into columns. One thread uses it. */
public interface Decoder {
    /**
     * Appends the one row that a message holds. The bytes are neither changed nor kept.
     *
     * @throws dev.tidewater.BadRecordException naming the field and the cause; the columns are then as they were
     */
    void decode(byte[] bytes, int offset, int length);

    /**
     * What a source of messages calls, for a format that also needs the key or a header.
     *
     * @return whether it appended a row; a message that is valid and holds none is counted as dropped
     */
    default boolean decode(byte[] bytes, int offset, int length, Envelope envelope) {
        decode(bytes, offset, length);
        return true;
    }

    /** Takes a message without a value, and returns whether it appended a row for it, which is then a delete. */
    default boolean decodeTombstone(Envelope envelope) {
        return false;
    }

    /** The rows since the last {@link #clear()}, one column for each top-level field of the format's schema. */
    List<Column> columns();

    /** How many fields outside the schema the rows since the last {@link #clear()} had. */
    long skippedFields();

    /** Whether the rows take so much heap that the batch should end, however small their messages were. */
    default boolean isFull() {
        return false;
    }

    /** Empties the columns for the next batch. */
    void clear();
}
