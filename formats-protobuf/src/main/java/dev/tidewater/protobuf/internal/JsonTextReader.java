package dev.tidewater.protobuf.internal;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.value.ValueWriter;
import java.util.List;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Reads a Struct, a ListValue or a Value as JSON text. It reads one level as any other message, whose inner values are
 * then text already, and joins them. The reader of a level is built when a message first reaches it.
 */
final class JsonTextReader implements ValueReader {
    private static final ValueWriter DOUBLES = ValueWriter.of(Types.DoubleType.get());
    /** A Struct and a Value take turns, so this is twice the limit on objects and arrays. */
    private static final int MAX_LEVELS = 2 * Wire.MAX_DEPTH + 1;

    private static final double LARGEST_EXACT_INTEGER = 0x1p53;
    private static final int NUMBER = 1;
    private static final int STRING = 2;
    private static final int BOOL = 3;
    private static final int STRUCT = 4;
    private static final int LIST = 5;

    private final Readers readers;
    private final Message type;
    private final Place place;
    private final BytesColumn text;
    private final int depth;
    private final StructColumn level;
    private @Nullable ValueReader levelReader;
    private int at;

    JsonTextReader(Readers readers, Message type, Place place, BytesColumn text) {
        this.readers = readers;
        this.type = type;
        this.place = place;
        this.text = text;
        this.depth = readers.jsonDepth + 1;
        this.level = (StructColumn) text.scratch(ColumnTypes.of(type, false));
    }

    @Override
    public void append(byte[] bytes, long range) {
        level.clear();
        levelReader().append(bytes, range);
        at = text.nextStart();
        List<Column> parts = level.fields();
        if (parts.get(0) instanceof MapColumn members) {
            putAll('{', (BytesColumn) members.keys(), (BytesColumn) members.values(), '}');
        } else if (parts.get(0) instanceof ListColumn elements) {
            putAll('[', null, (BytesColumn) elements.elements(), ']');
        } else {
            putValue(parts);
        }
        text.endRow(at);
    }

    private ValueReader levelReader() {
        if (levelReader == null) {
            if (depth > MAX_LEVELS) {
                throw place.is("nested more than " + Wire.MAX_DEPTH + " deep");
            }
            readers.jsonDepth = depth;
            levelReader = readers.struct(type, place, level);
            readers.jsonDepth = 0;
        }
        return levelReader;
    }

    private void putAll(char open, @Nullable BytesColumn keys, BytesColumn values, char close) {
        put(open);
        for (int row = 0; row < values.size(); row++) {
            if (row > 0) {
                put(',');
            }
            if (keys != null) {
                putQuoted(keys, row);
                put(':');
            }
            putText(values, row);
        }
        put(close);
    }

    private void putValue(List<Column> cases) {
        if (!cases.get(STRING).isNull(0)) {
            putQuoted((BytesColumn) cases.get(STRING), 0);
        } else if (!cases.get(NUMBER).isNull(0)) {
            putNumber((DoubleColumn) cases.get(NUMBER));
        } else if (!cases.get(BOOL).isNull(0)) {
            put(((BooleanColumn) cases.get(BOOL)).get(0) ? "true" : "false");
        } else if (!cases.get(STRUCT).isNull(0)) {
            putText((BytesColumn) cases.get(STRUCT), 0);
        } else if (!cases.get(LIST).isNull(0)) {
            putText((BytesColumn) cases.get(LIST), 0);
        } else {
            put("null");
        }
    }

    /** A Value has no integers, so that 7 arrives as 7.0. It is written as it most likely began. */
    private void putNumber(DoubleColumn column) {
        double number = column.get(0);
        if (Math.abs(number) <= LARGEST_EXACT_INTEGER && Double.compare(number, (double) (long) number) == 0) {
            put(Long.toString((long) number));
        } else {
            at = DOUBLES.write(column, 0, text, at);
        }
    }

    private void putQuoted(BytesColumn column, int row) {
        put('"');
        byte[] bytes = column.bytes();
        int plain = column.start(row);
        for (int i = plain; i < column.end(row); i++) {
            byte next = bytes[i];
            if (next == '"' || next == '\\' || (next >= 0 && next < ' ')) {
                at = text.writeAt(at, bytes, plain, i);
                put(next >= ' ' ? "\\" : next < 0x10 ? "\\u000" : "\\u001");
                put(next >= ' ' ? (char) next : Character.forDigit(next & 0xF, 16));
                plain = i + 1;
            }
        }
        at = text.writeAt(at, bytes, plain, column.end(row));
        put('"');
    }

    private void putText(BytesColumn column, int row) {
        at = text.writeAt(at, column.bytes(), column.start(row), column.end(row));
    }

    private void put(String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            put(ascii.charAt(i));
        }
    }

    private void put(char ascii) {
        text.reserveAt(at, 1)[at] = (byte) ascii;
        at++;
    }
}
