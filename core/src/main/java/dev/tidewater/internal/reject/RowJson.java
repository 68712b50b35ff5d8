package dev.tidewater.internal.reject;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.value.ValueWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.iceberg.types.Types;

/** Spells one row as a JSON object that the JSON format reads back, for a record that came in no message. */
final class RowJson {
    private static final JsonFactory JSON = new JsonFactory();

    private RowJson() {}

    static ByteBuffer of(Batch batch, int row) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = JSON.createGenerator(bytes)) {
            writeFields(json, batch.schema().columns(), batch.columns(), row);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }

    private static void writeFields(JsonGenerator json, List<Types.NestedField> fields, List<Column> columns, int row)
            throws IOException {
        json.writeStartObject();
        for (int i = 0; i < fields.size(); i++) {
            json.writeFieldName(fields.get(i).name());
            write(json, columns.get(i), row);
        }
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, Column column, int row) throws IOException {
        if (column.isNull(row)) {
            json.writeNull();
        } else if (column instanceof StructColumn struct) {
            writeFields(json, struct.type().asStructType().fields(), struct.fields(), row);
        } else if (column instanceof ListColumn list) {
            json.writeStartArray();
            for (int element = list.start(row); element < list.end(row); element++) {
                write(json, list.elements(), element);
            }
            json.writeEndArray();
        } else if (column instanceof MapColumn map) {
            json.writeStartObject();
            for (int entry = map.start(row); entry < map.end(row); entry++) {
                json.writeFieldName(text(map.children().get(0), entry));
                write(json, map.children().get(1), entry);
            }
            json.writeEndObject();
        } else if (isBare(column, row)) {
            json.writeRawValue(text(column, row));
        } else {
            json.writeString(text(column, row));
        }
    }

    private static boolean isBare(Column column, int row) {
        return switch (column.type().typeId()) {
            case BOOLEAN, INTEGER, LONG, DECIMAL -> true;
            case FLOAT -> Float.isFinite(((FloatColumn) column).get(row));
            case DOUBLE -> Double.isFinite(((DoubleColumn) column).get(row));
            default -> false;
        };
    }

    private static String text(Column column, int row) {
        if (column.type().isNestedType()) {
            return String.valueOf(JavaValues.get(column, row));
        }
        BytesColumn text = (BytesColumn) Column.of(Types.StringType.get());
        int end = ValueWriter.of(column.type()).write(column, row, text, 0);
        return new String(text.bytes(), 0, end, UTF_8);
    }
}
