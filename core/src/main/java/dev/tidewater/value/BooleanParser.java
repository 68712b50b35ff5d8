package dev.tidewater.value;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.Column;
import org.apache.iceberg.types.Type;

/** Reads {@code true} and {@code false} in any case, and 1 and 0. */
final class BooleanParser extends ValueParser {
    private static final long TRUE = 0x65757274L;
    private static final long FALSE = 0x65736C6166L;

    BooleanParser(Type type) {
        super(type);
    }

    @Override
    public int appendPrefix(Column column, byte[] bytes, int from, int limit) {
        long word = Words.get(bytes, from, limit);
        // Of 't' and 'f', only the latter has this bit. A branch on the value would often be mispredicted.
        int isFalse = (int) word >>> 1 & 1;
        int length = "true".length() + isFalse;
        if ((word & ~(-1L << length * Byte.SIZE)) != TRUE + isFalse * (FALSE - TRUE)) {
            return NO_PREFIX;
        }
        ((BooleanColumn) column).append(isFalse == 0);
        return from + length;
    }

    @Override
    void parse(Column column, byte[] bytes, int from, int to) {
        int digit = to - from == 1 ? bytes[from] : 0;
        if (digit == '1' || spells(bytes, from, to, "true")) {
            ((BooleanColumn) column).append(true);
        } else if (digit == '0' || spells(bytes, from, to, "false")) {
            ((BooleanColumn) column).append(false);
        } else {
            throw refuse(bytes, from, to, "expected true, false, 1 or 0");
        }
    }
}
