package dev.tidewater.value;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import org.apache.iceberg.types.Type;

/** Reads {@code string}: any valid UTF-8, as it is. */
final class StringParser extends ValueParser {
    StringParser(Type type) {
        super(type);
    }

    @Override
    public void append(Column column, byte[] bytes, int from, int to) {
        parse(column, bytes, from, to);
    }

    @Override
    void parse(Column column, byte[] bytes, int from, int to) {
        int valid = Utf8.validUntil(bytes, from, to);
        if (valid != to) {
            throw refuse(bytes, from, to, "byte " + (valid - from + 1) + " is not valid UTF-8");
        }
        ((BytesColumn) column).append(bytes, from, to - from);
    }
}
