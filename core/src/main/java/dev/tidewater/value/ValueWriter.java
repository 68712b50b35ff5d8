package dev.tidewater.value;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import java.time.temporal.ChronoUnit;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Spells values of one primitive type as UTF-8 text that the matching {@link ValueParser} reads back to the same
 * value. One thread uses it.
 */
@FunctionalInterface
public interface ValueWriter {
    /**
     * Writes a value that is not null into the unfinished row of a column of text.
     *
     * @param at where in {@link BytesColumn#bytes()} to start
     * @return where the text ends
     * @throws dev.tidewater.BadRecordException with a reason that reads on after "field 'x' is ", if a declared
     *     pattern cannot hold the value
     */
    int write(Column column, int row, BytesColumn text, int at);

    /**
     * Returns the writer of a type's ordinary spelling: ISO 8601 in UTC, plain decimals, and base64 for bytes.
     *
     * @throws IllegalArgumentException for a type that is not primitive, or that no column holds
     */
    static ValueWriter of(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN ->
                (column, row, text, at) ->
                        ByteText.ascii(((BooleanColumn) column).get(row) ? "true" : "false", text, at);
            case INTEGER -> NumberText::writeInt;
            case LONG -> NumberText::writeLong;
            case FLOAT -> NumberText::writeFloat;
            case DOUBLE -> NumberText::writeDouble;
            case DECIMAL -> NumberText.decimals(((Types.DecimalType) type).scale());
            case DATE, TIME, TIMESTAMP, TIMESTAMP_NANO -> new IsoWriter(type);
            case STRING -> ByteText::copy;
            case UUID -> ByteText::uuid;
            case BINARY, FIXED -> ByteText::base64;
            default -> throw new IllegalArgumentException(Schemas.describe(type) + " cannot be written as text");
        };
    }

    /** Returns the writer for {@link ValueParser#ofEpoch}. A value between two units gets a fraction. */
    static ValueWriter ofEpoch(Type type, ChronoUnit unit) {
        return new EpochParser(type, unit).writer();
    }

    /** Returns the writer for {@link ValueParser#ofPattern}. It refuses a value that the pattern would change. */
    static ValueWriter ofPattern(Type type, String pattern) {
        return new PatternParser(type, pattern).writer();
    }
}
