package dev.tidewater.text.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.Words;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Writes each row as one RFC 8259 object, on one line, with every field. */
public final class JsonEncoder extends RowEncoder {
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final String ESCAPED = "\"\\\b\f\n\r\t";
    private static final String ESCAPES = "\"\\bfnrt";

    private final Member[] members;
    private final BytesColumn unescaped = (BytesColumn) Column.of(Types.StringType.get());
    private final JsonSyntax syntax = new JsonSyntax();

    private enum Kind {
        STRING,
        BARE,
        FLOATING_POINT,
        QUOTED,
        PATTERN,
        JSON_TEXT,
        STRUCT,
        LIST,
        MAP
    }

    private static final class Member extends WrittenField {
        final Kind kind;
        /** What stands before the value in an object: a comma, the key and a colon. */
        final byte[] lead;

        final Member[] children;
        final boolean omitsNull;

        Member(Declaration declaration, String path, Types.NestedField field, byte[] lead, Member[] children) {
            super(declaration, path, field);
            Declaration.Spelling spelling = declaration.spellings().get(field.fieldId());
            Kind usual = declaration.has(Declaration.Trait.JSON_TEXT, field) ? Kind.JSON_TEXT : kindOf(field.type());
            this.kind = spelling == null ? usual : spelling.isNumber() ? Kind.BARE : Kind.PATTERN;
            this.omitsNull = declaration.has(Declaration.Trait.OMIT_NULL, field);
            this.lead = lead;
            this.children = children;
        }
    }

    public JsonEncoder(Declaration declaration, Schema input) {
        super(declaration, input);
        this.members = membersOf(declaration, "", declaration.schema().asStruct());
    }

    @Override
    int writeRow(List<Column> columns, int row, int at) {
        return object(members, columns, row, at);
    }

    private int object(Member[] fields, List<Column> columns, int row, int at) {
        int end = at;
        for (int i = 0; i < fields.length; i++) {
            if (!fields[i].omitsNull || !fields[i].isNull(columns.get(i), row)) {
                end = value(fields[i], columns.get(i), row, put(fields[i].lead, end));
            }
        }
        // The brace takes the place of the first member's comma.
        messages.reserveAt(at, 1)[at] = '{';
        return put('}', Math.max(end, at + 1));
    }

    private int value(Member member, Column column, int row, int at) {
        if (member.isNull(column, row)) {
            return put(NULL, at);
        }
        return switch (member.kind) {
            case STRING -> string((BytesColumn) column, row, at);
            case BARE -> member.write(column, row, messages, at);
            case FLOATING_POINT -> floatingPoint(member, column, row, at);
            case QUOTED -> quoted(member, column, row, at);
            case PATTERN -> escaped(member, column, row, at);
            case JSON_TEXT -> jsonText(member, (BytesColumn) column, row, at);
            case STRUCT -> object(member.children, ((StructColumn) column).fields(), row, at);
            case LIST -> list(member.children[0], (ListColumn) column, row, at);
            case MAP -> map(member.children, (MapColumn) column, row, at);
        };
    }

    private int jsonText(Member member, BytesColumn column, int row, int at) {
        byte[] bytes = column.bytes();
        int to = column.end(row);
        try {
            JsonSyntax.requireEnd(bytes, syntax.skipValue(bytes, column.start(row), to, 0), to, "value");
        } catch (JsonSyntaxException e) {
            throw member.is(Utf8.quote(bytes, column.start(row), to) + ", which is not JSON text: " + e.getMessage());
        }
        return messages.writeAt(at, bytes, column.start(row), to);
    }

    /** JSON has no number for NaN or infinity, so they are strings. They alone do not end in a digit. */
    private int floatingPoint(Member member, Column column, int row, int at) {
        int end = member.write(column, row, messages, at);
        return messages.bytes()[end - 1] <= '9' ? end : quoted(member, column, row, at);
    }

    private int quoted(Member member, Column column, int row, int at) {
        return put('"', member.write(column, row, messages, put('"', at)));
    }

    private int escaped(Member member, Column column, int row, int at) {
        int length = member.write(column, row, unescaped, 0);
        return string(unescaped.bytes(), 0, length, at);
    }

    private int list(Member element, ListColumn column, int row, int at) {
        int end = put('[', at);
        for (int i = column.start(row); i < column.end(row); i++) {
            end = value(element, column.elements(), i, i == column.start(row) ? end : put(',', end));
        }
        return put(']', end);
    }

    private int map(Member[] entry, MapColumn column, int row, int at) {
        int end = put('{', at);
        for (int i = column.start(row); i < column.end(row); i++) {
            end = escaped(entry[0], column.keys(), i, i == column.start(row) ? end : put(',', end));
            end = value(entry[1], column.values(), i, put(':', end));
        }
        return put('}', end);
    }

    private int string(BytesColumn column, int row, int at) {
        return string(column.bytes(), column.start(row), column.end(row), at);
    }

    /** Copies by words, which may read and write past the value: both arrays are a column's, and have slack. */
    private int string(byte[] bytes, int from, int to, int at) {
        byte[] out = messages.reserveAt(at, to - from + 2);
        int end = at;
        out[end++] = '"';
        int next = from;
        while (next < to) {
            long word = Words.get(bytes, next);
            Words.set(out, end, word);
            long marks = Words.firstBelow(word, ' ') | Words.firstEqual(word, '"') | Words.firstEqual(word, '\\');
            int plain = Math.min(Words.bytesBefore(marks), to - next);
            next += plain;
            end += plain;
            if (marks != 0 && next < to) {
                out = messages.reserveAt(end, to - next + "\\u0000".length());
                end = escape(bytes[next++], out, end);
            }
        }
        out[end] = '"';
        return end + 1;
    }

    private static int escape(byte b, byte[] out, int at) {
        int end = at;
        out[end++] = '\\';
        int known = ESCAPED.indexOf(b);
        if (known >= 0) {
            out[end++] = (byte) ESCAPES.charAt(known);
            return end;
        }
        out[end++] = 'u';
        for (int shift = 12; shift >= 0; shift -= 4) {
            out[end++] = (byte) Character.forDigit(b >> shift & 0xF, 16);
        }
        return end;
    }

    private Member[] membersOf(Declaration declaration, String prefix, Type type) {
        List<Types.NestedField> fields =
                type.isNestedType() ? type.asNestedType().fields() : List.of();
        Member[] found = new Member[fields.size()];
        for (int i = 0; i < found.length; i++) {
            Types.NestedField field = fields.get(i);
            String path = prefix + field.name();
            byte[] name = field.name().getBytes(UTF_8);
            int length = unescaped.writeAt(0, name, 0, name.length);
            int end = put(':', string(unescaped.bytes(), 0, length, put(',', 0)));
            byte[] lead = Arrays.copyOf(messages.bytes(), end);
            found[i] = new Member(declaration, path, field, lead, membersOf(declaration, path + ".", field.type()));
        }
        return found;
    }

    private static Kind kindOf(Type type) {
        return switch (type.typeId()) {
            case STRING -> Kind.STRING;
            case BOOLEAN, INTEGER, LONG, DECIMAL -> Kind.BARE;
            case FLOAT, DOUBLE -> Kind.FLOATING_POINT;
            case STRUCT -> Kind.STRUCT;
            case LIST -> Kind.LIST;
            case MAP -> Kind.MAP;
            default -> Kind.QUOTED;
        };
    }
}
