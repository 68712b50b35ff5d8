package dev.tidewater.value;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import java.util.HexFormat;
import org.apache.iceberg.types.Type;

/** Reads {@code uuid}: 32 hexadecimal digits in any case, with all four hyphens or none. */
final class UuidParser extends ValueParser {
    private static final int DIGITS = 32;
    private static final int HYPHENATED = 36;
    private static final long HYPHEN_PLACES = 1L << 8 | 1L << 13 | 1L << 18 | 1L << 23;
    private static final String EXPECTED = "expected 32 hexadecimal digits, as 8-4-4-4-12";

    UuidParser(Type type) {
        super(type);
    }

    @Override
    void parse(Column column, byte[] bytes, int from, int to) {
        int length = to - from;
        if (length != DIGITS && length != HYPHENATED) {
            throw refuse(bytes, from, to, EXPECTED);
        }
        long hyphens = length == HYPHENATED ? HYPHEN_PLACES : 0;
        long high = 0;
        long low = 0;
        for (int i = 0; i < length; i++) {
            int character = bytes[from + i] & 0xFF;
            boolean hyphen = (hyphens >>> i & 1) != 0;
            if (hyphen ? character != '-' : !HexFormat.isHexDigit(character)) {
                throw refuse(bytes, from, to, EXPECTED);
            }
            if (!hyphen) {
                high = high << 4 | low >>> (Long.SIZE - 4);
                low = low << 4 | HexFormat.fromHexDigit(character);
            }
        }
        appendBigEndian((BytesColumn) column, high, low);
    }
}
