package dev.tidewater.debezium.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.RepeatedColumn;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.UUID;
import org.apache.iceberg.util.UUIDUtil;

/** Recognises what a connector sends for a large value that an update did not touch, in whatever type its column has. */
final class Placeholder {
    private final byte[] plain;
    // Bytes are text in JSON without schemas, and by binary.handling.mode.
    private final byte[][] spellings;
    private final byte[][] uuids;

    Placeholder(String text) {
        plain = text.getBytes(UTF_8);
        spellings = new byte[][] {
            plain,
            Base64.getEncoder().encode(plain),
            Base64.getUrlEncoder().encode(plain),
            HexFormat.of().formatHex(plain).getBytes(UTF_8)
        };
        UUID named = UUID.nameUUIDFromBytes(plain);
        uuids = new byte[][] {UUIDUtil.convert(named), named.toString().getBytes(UTF_8)};
    }

    /** Whether it is the value in row 0. */
    boolean isIn(Column column) {
        if (column instanceof BytesColumn) {
            return isAny(spellings, column);
        }
        if (!(column instanceof RepeatedColumn repeated)) {
            return false;
        }
        if (column instanceof MapColumn map) {
            return map.end(0) == 1 && isAny(spellings, map.keys()) && isAny(spellings, map.values());
        }
        Column elements = ((ListColumn) column).elements();
        return elements instanceof BytesColumn
                ? repeated.end(0) == 1 && (isAny(spellings, elements) || isAny(uuids, elements))
                : repeated.end(0) == plain.length && areItsBytes(elements);
    }

    private boolean areItsBytes(Column numbers) {
        for (int i = 0; i < plain.length; i++) {
            boolean same = numbers instanceof IntColumn ints
                    ? ints.get(i) == plain[i]
                    : numbers instanceof LongColumn longs && longs.get(i) == plain[i];
            if (!same) {
                return false;
            }
        }
        return true;
    }

    private static boolean isAny(byte[][] forms, Column column) {
        if (column instanceof BytesColumn text) {
            int length = text.end(0);
            for (byte[] form : forms) {
                if (form.length == length && Arrays.equals(text.bytes(), 0, length, form, 0, length)) {
                    return true;
                }
            }
        }
        return false;
    }
}
