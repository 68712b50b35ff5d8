package dev.tidewater.text.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Column;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.Utf8;
import dev.tidewater.value.Words;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Writes each row as one RFC 4180 record, with quotes only where a value needs them. */
public final class CsvEncoder extends RowEncoder {
    private final WrittenField[] fields;
    private final char separator;

    public CsvEncoder(Declaration declaration, char separator, Schema input) {
        super(declaration, input);
        for (Types.NestedField field : schema().columns()) {
            if (field.type().isNestedType()) {
                throw new PipelineException("Column '" + field.name() + "' is a " + Schemas.describe(field.type())
                        + ", which CSV cannot hold. Select its parts, or write JSON.");
            }
        }
        this.separator = separator;
        this.fields = declaration.schema().columns().stream()
                .map(field -> new WrittenField(declaration, field.name(), field))
                .toArray(WrittenField[]::new);
    }

    @Override
    int writeRow(List<Column> columns, int row, int at) {
        int end = at;
        for (int i = 0; i < fields.length; i++) {
            int start = i == 0 ? end : put(separator, end);
            Column column = columns.get(i);
            end = start;
            if (!fields[i].isNull(column, row)) {
                end = fields[i].write(column, row, messages, start);
                end = needsQuotes(messages.bytes(), start, end) ? quote(start, end) : end;
            }
        }
        return end;
    }

    private boolean needsQuotes(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at += Long.BYTES) {
            long word = Words.get(bytes, at);
            long marks = Words.firstEqual(word, separator)
                    | Words.firstEqual(word, '"')
                    | Words.firstEqual(word, '\n')
                    | Words.firstEqual(word, '\r');
            if (marks != 0) {
                return at + Words.bytesBefore(marks) < to || Utf8.skipByteOrderMark(bytes, from, to) != from;
            }
        }
        // Bare, the empty string would be read as null, and a byte-order mark would be dropped.
        return from == to || Utf8.skipByteOrderMark(bytes, from, to) != from;
    }

    /** Quotes a value where it lies, from its end backwards. */
    private int quote(int from, int to) {
        int end = to + 2;
        for (int at = from; at < to; at++) {
            end += messages.bytes()[at] == '"' ? 1 : 0;
        }
        byte[] bytes = messages.reserveAt(from, end - from);
        int next = end;
        bytes[--next] = '"';
        for (int at = to - 1; at >= from; at--) {
            byte b = bytes[at];
            bytes[--next] = b;
            if (b == '"') {
                bytes[--next] = b;
            }
        }
        bytes[from] = '"';
        return end;
    }
}
