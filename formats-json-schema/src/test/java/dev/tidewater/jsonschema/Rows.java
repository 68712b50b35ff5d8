package dev.tidewater.jsonschema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.Format;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Decoder;
import java.util.Arrays;
import java.util.List;

/** Single rows into and out of a format. JSON is written here with single quotes. */
final class Rows {
    private Rows() {}

    static String json(String text) {
        return text.replace('\'', '"');
    }

    static byte[] bytes(String text) {
        return json(text).getBytes(UTF_8);
    }

    /** The format of objects whose one property, {@code v}, has this schema. */
    static JsonSchema holding(String schema) {
        return JsonSchema.of(json("{'type':'object','properties':{'v':" + schema + "}}"));
    }

    static List<Object> row(Format format, byte[] message) {
        return decoded(format, message).columns().stream()
                .map(column -> JavaValues.get(column, 0))
                .toList();
    }

    /** Reads a message in one format, and writes its row in another. */
    static byte[] converted(Format from, byte[] message, Format to) {
        LongColumn offsets = new LongColumn();
        offsets.append(0);
        BytesColumn written = to.encoder(from.schema())
                .encode(new Batch(from.schema(), decoded(from, message).columns(), "in-0", offsets));
        return Arrays.copyOf(written.bytes(), written.end(0));
    }

    static Decoder decoded(Format format, byte[] message) {
        Decoder decoder = format.decoder();
        decoder.decode(message, 0, message.length);
        return decoder;
    }
}
