package dev.tidewater.singlestore.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.singlestore.internal.sql.StoredColumn;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.ValueWriter;
import dev.tidewater.value.Words;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes text with its tabs, line feeds and backslashes escaped, if the column would keep it as it is. */
final class TextWriter implements ValueWriter {
    private static final Pattern MEMBER = Pattern.compile("'((?:[^']|'')*+)'");
    private static final int FIRST_OF_FOUR_BYTES = 0xF0;

    private final StoredColumn column;
    private final long mostBytes;
    private final int mostCharacters;
    private final boolean dropsTrailingSpaces;
    private final boolean lacksFourByteCharacters;
    private final @Nullable Set<String> members;

    TextWriter(StoredColumn column, long longestValue) {
        this.column = column;
        mostBytes = FieldWriters.capacity(column, longestValue);
        mostCharacters = column.base().endsWith("char") ? column.size() : Integer.MAX_VALUE;
        dropsTrailingSpaces = column.base().equals("char");
        lacksFourByteCharacters = column.collation().matches("utf8(mb3)?_.*");
        members = column.kind() == StoredColumn.Kind.ENUM
                ? MEMBER.matcher(column.declared())
                        .results()
                        .map(member -> member.group(1).replace("''", "'"))
                        .collect(Collectors.toSet())
                : null;
    }

    /** Copies by words, which may read and write past the value: both arrays are a column's, and have slack. */
    @Override
    public int write(Column values, int row, BytesColumn text, int at) {
        BytesColumn strings = (BytesColumn) values;
        byte[] bytes = strings.bytes();
        int next = strings.start(row);
        int to = strings.end(row);
        if (!fits(bytes, next, to)) {
            throw FieldWriters.misfit(Utf8.quote(bytes, next, to), column);
        }
        byte[] out = text.reserveAt(at, 2 * (to - next));
        int end = at;
        while (next < to) {
            long word = Words.get(bytes, next);
            Words.set(out, end, word);
            long marks = Words.firstEqual(word, '\t') | Words.firstEqual(word, '\n') | Words.firstEqual(word, '\\');
            int plain = Math.min(Words.bytesBefore(marks), to - next);
            next += plain;
            end += plain;
            if (marks != 0 && next < to) {
                byte special = bytes[next++];
                out[end++] = '\\';
                out[end++] = (byte) (special == '\t' ? 't' : special == '\n' ? 'n' : '\\');
            }
        }
        return end;
    }

    private boolean fits(byte[] bytes, int from, int to) {
        if (to - from > mostBytes || (dropsTrailingSpaces && to > from && bytes[to - 1] == ' ')) {
            return false;
        }
        if (members != null) {
            return members.contains(new String(bytes, from, to - from, UTF_8));
        }
        if (to - from <= mostCharacters && !lacksFourByteCharacters) {
            return true;
        }
        int characters = 0;
        for (int i = from; i < to; i++) {
            if (lacksFourByteCharacters && (bytes[i] & 0xFF) >= FIRST_OF_FOUR_BYTES) {
                return false;
            }
            characters += (bytes[i] & 0xC0) == 0x80 ? 0 : 1;
        }
        return characters <= mostCharacters;
    }
}
