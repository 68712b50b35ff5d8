package dev.tidewater.debezium.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.value.Utf8;
import org.jspecify.annotations.Nullable;

/** The codes in an event's {@code op}. */
final class Operations {
    static final byte NONE = 0;
    static final byte SNAPSHOT = 'r';
    static final byte CREATE = 'c';
    static final byte UPDATE = 'u';
    static final byte DELETE = 'd';
    static final byte TRUNCATE = 't';

    private static final byte LOGICAL_MESSAGE = 'm';

    private Operations() {}

    /** Takes the {@code op} and the {@code status} of a message, in row 0. The latter marks a transaction's ends. */
    static byte of(@Nullable Column op, @Nullable Column status) {
        if (!(op instanceof BytesColumn text) || text.isNull(0)) {
            Object boundary = status == null ? null : JavaValues.get(status, 0);
            if ("BEGIN".equals(boundary) || "END".equals(boundary)) {
                return NONE;
            }
            throw new BadRecordException("the message has no 'op', so it is not a Debezium change event. If the"
                    + " connector flattens events with ExtractNewRecordState, read them as plain JSON or Avro");
        }
        byte code = text.end(0) == 1 ? text.bytes()[0] : NONE;
        return switch (code) {
            case SNAPSHOT, CREATE, UPDATE, DELETE, TRUNCATE -> code;
            case LOGICAL_MESSAGE -> NONE;
            default ->
                throw new BadRecordException("field 'op' is " + Utf8.quote(text.bytes(), 0, text.end(0))
                        + ", which is none of r, c, u, d, t and m");
        };
    }
}
