package dev.tidewater.jsonschema.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.registry.spi.MessageType.RowReader;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import dev.tidewater.text.Json;
import dev.tidewater.value.Utf8;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** The JSON format deals in objects, so a message that is one value is put into an object, and taken out of one. */
final class PlainValues {
    static final String NAME = "value";

    private static final byte[] OPEN = ("{\"" + NAME + "\":").getBytes(UTF_8);
    private static final byte[] CLOSE = {'}'};

    private PlainValues() {}

    static RowReader reader(RowReader objects) {
        // This one takes any single value, and so refuses text that would close the object and go on.
        Json anyValue = Json.of("`the message` string");
        Decoder check = anyValue.projectedTo(anyValue.schema()).orElseThrow().decoder();
        BytesColumn object = (BytesColumn) Column.of(Types.BinaryType.get());
        return (bytes, from, to) -> {
            check.clear();
            check.decode(bytes, from, to - from);
            int at = object.writeAt(0, OPEN, 0, OPEN.length);
            at = object.writeAt(at, bytes, Utf8.skipByteOrderMark(bytes, from, to), to);
            at = object.writeAt(at, CLOSE, 0, CLOSE.length);
            return objects.read(object.bytes(), 0, at);
        };
    }

    /** Writes the column {@code value}, or the only column whatever its name. */
    static Encoder encoder(Schema input, Function<Schema, Json> format) {
        Schema rows = input.columns().size() > 1
                ? input
                : new Schema(Types.NestedField.from(input.columns().get(0))
                        .withName(NAME)
                        .build());
        Encoder objects = format.apply(rows).encoder(rows);
        BytesColumn values = (BytesColumn) Column.of(Types.StringType.get());
        return new Encoder() {
            @Override
            public Schema schema() {
                return input.columns().size() > 1 ? objects.schema() : input;
            }

            @Override
            public BytesColumn encode(Batch batch) {
                BytesColumn written = objects.encode(batch.with(rows, batch.columns()));
                values.clear();
                for (int row = 0; row < written.size(); row++) {
                    int from = written.start(row) + OPEN.length;
                    values.append(written.bytes(), from, written.end(row) - CLOSE.length - from);
                }
                return values;
            }
        };
    }
}
