package dev.tidewater.registry.spi;

import dev.tidewater.column.Column;
import dev.tidewater.spi.Encoder;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** One parsed schema. It is immutable, and threads share it. */
public interface MessageType {
    /** Its full name, for the subjects that are named after records. */
    String name();

    /**
     * The fields of its messages, with the types that hold them exactly. Structs may be empty. Field ids matter only to
     * the methods here that take one.
     */
    Types.StructType row();

    /** Whether a message is one plain value, which {@link #row()} has as its only field. */
    default boolean isPlainValue() {
        return false;
    }

    /** The names that a field had in earlier versions. */
    default List<String> aliases(int fieldId) {
        return List.of();
    }

    /** What stays the same in every version when a field is renamed, if the language has such a thing. */
    default @Nullable String identity(int fieldId) {
        return null;
    }

    /** Whether a string holds JSON text, quotes and all, and so must not grow into a column of plain strings. */
    default boolean isJsonText(int fieldId) {
        return false;
    }

    /** A column whose one row is the field's value in a message that was written without that field, if it has one. */
    default @Nullable Column defaultValue(int fieldId) {
        return null;
    }

    /**
     * Returns a new reader, for one thread.
     *
     * @param columns one for each field of {@link #row()}, of that field's type but for ids, names and nullability; null
     *     for a field to skip
     */
    RowReader reader(@Nullable Column[] columns);

    /**
     * Returns a new encoder of such rows as messages of this type, with no framing.
     *
     * @throws dev.tidewater.PipelineException if they do not fit
     */
    Encoder encoder(Schema input);

    /** Decodes payloads into the columns that it was made for. */
    @FunctionalInterface
    interface RowReader {
        /**
         * Appends one value to each column.
         *
         * @return how many fields the message had that its own schema lacks
         * @throws dev.tidewater.BadRecordException naming the field and the cause; the caller truncates the columns
         */
        int read(byte[] bytes, int from, int to);
    }
}
