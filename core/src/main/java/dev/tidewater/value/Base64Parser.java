package dev.tidewater.value;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import java.util.Arrays;
import java.util.Base64;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Reads {@code binary} and {@code fixed} from standard base64, padded or not. */
final class Base64Parser extends ValueParser {
    Base64Parser(Type type) {
        super(type);
    }

    @Override
    void parse(Column column, byte[] bytes, int from, int to) {
        byte[] value;
        try {
            value = Base64.getDecoder().decode(Arrays.copyOfRange(bytes, from, to));
        } catch (IllegalArgumentException e) {
            throw refuse(bytes, from, to, "expected base64");
        }
        if (type instanceof Types.FixedType fixed && value.length != fixed.length()) {
            throw refuse(bytes, from, to, "as base64 it has " + value.length + " bytes");
        }
        ((BytesColumn) column).append(value, 0, value.length);
    }
}
