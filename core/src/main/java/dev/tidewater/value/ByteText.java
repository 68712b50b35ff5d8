package dev.tidewater.value;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import java.util.Arrays;
import java.util.Base64;

/** Writes the types that are held as bytes. The methods follow {@link ValueWriter#write}. */
final class ByteText {
    private static final int UUID_LENGTH = 36;
    // A bit for each of a uuid's bytes that a hyphen comes before.
    private static final int UUID_GROUPS = 1 << 4 | 1 << 6 | 1 << 8 | 1 << 10;

    private ByteText() {}

    static int ascii(String value, BytesColumn text, int at) {
        byte[] out = text.reserveAt(at, value.length());
        for (int i = 0; i < value.length(); i++) {
            out[at + i] = (byte) value.charAt(i);
        }
        return at + value.length();
    }

    static int copy(Column column, int row, BytesColumn text, int at) {
        BytesColumn values = (BytesColumn) column;
        return text.writeAt(at, values.bytes(), values.start(row), values.end(row));
    }

    static int uuid(Column column, int row, BytesColumn text, int at) {
        BytesColumn values = (BytesColumn) column;
        byte[] out = text.reserveAt(at, UUID_LENGTH);
        int end = at;
        for (int i = 0; i < 2 * Long.BYTES; i++) {
            if ((UUID_GROUPS >> i & 1) != 0) {
                out[end++] = '-';
            }
            int value = values.bytes()[values.start(row) + i];
            out[end++] = (byte) Character.forDigit(value >> 4 & 0xF, 16);
            out[end++] = (byte) Character.forDigit(value & 0xF, 16);
        }
        return end;
    }

    static int base64(Column column, int row, BytesColumn text, int at) {
        BytesColumn values = (BytesColumn) column;
        byte[] encoded =
                Base64.getEncoder().encode(Arrays.copyOfRange(values.bytes(), values.start(row), values.end(row)));
        return text.writeAt(at, encoded, 0, encoded.length);
    }
}
