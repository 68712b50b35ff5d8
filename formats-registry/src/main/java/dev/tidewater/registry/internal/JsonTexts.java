package dev.tidewater.registry.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.registry.spi.Copier;
import org.apache.iceberg.types.Types;

/** Copies between JSON text and plain values, which differ in a string's quotes and escapes. */
final class JsonTexts {
    private JsonTexts() {}

    static Copier quoting(Column from, Column to, String path) {
        return switch (from.type().typeId()) {
            case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL -> Copier.ofPrimitive(from, to, path);
            default -> {
                BytesColumn plain = (BytesColumn) Column.of(Types.StringType.get());
                Copier spelling = Copier.ofPrimitive(from, plain, path);
                yield row -> {
                    plain.clear();
                    spelling.copy(row);
                    append(Documents.print(text(plain, 0)), (BytesColumn) to);
                };
            }
        };
    }

    static Copier unquoting(BytesColumn from, Column to, String path) {
        BytesColumn plain = (BytesColumn) Column.of(Types.StringType.get());
        Copier parsing = Copier.ofPrimitive(plain, to, path);
        return row -> {
            String json = text(from, row);
            String value = json.startsWith("\"")
                    ? String.valueOf(Documents.parse("{\"\":" + json + "}").get(""))
                    : json;
            if (!UTF_8.newEncoder().canEncode(value)) {
                throw new BadRecordException("field '" + path + "' has half of a surrogate pair");
            }
            plain.clear();
            append(value, plain);
            parsing.copy(0);
        };
    }

    private static String text(BytesColumn column, int row) {
        return new String(column.bytes(), column.start(row), column.end(row) - column.start(row), UTF_8);
    }

    private static void append(String text, BytesColumn column) {
        byte[] bytes = text.getBytes(UTF_8);
        column.append(bytes, 0, bytes.length);
    }
}
