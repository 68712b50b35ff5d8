package dev.tidewater.singlestore.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import dev.tidewater.text.Json;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** A struct, a list or a map as JSON text. The format deals in objects, so the value is the one field of one. */
public final class JsonColumn {
    private final Schema schema;
    private final Json format;
    private final byte[] lead;

    public JsonColumn(Types.NestedField field) {
        // A plain name needs no escapes, and still shows in the format's errors.
        String name = field.name().replaceAll("\\W", "_");
        schema = new Schema(Types.NestedField.optional(field.fieldId(), name, field.type()));
        try {
            format = Json.of(schema);
        } catch (IllegalArgumentException e) {
            throw new PipelineException("column '" + field.name() + "' cannot be kept as JSON: " + e.getMessage(), e);
        }
        lead = ("{\"" + name + "\":").getBytes(UTF_8);
    }

    /** Returns what turns a batch's column into one of text, which is lent until the next call. */
    public BiFunction<Batch, Column, Column> encoder() {
        Encoder encoder = format.encoder(schema);
        BytesColumn texts = (BytesColumn) Column.of(Types.StringType.get());
        return (batch, values) -> {
            BytesColumn objects = encoder.encode(batch.with(schema, List.of(values)));
            texts.clear();
            for (int row = 0; row < values.size(); row++) {
                int from = objects.start(row) + lead.length;
                texts.append(objects.bytes(), from, objects.end(row) - "}".length() - from);
            }
            return texts;
        };
    }

    /** Returns what appends the value that a text holds to a column. */
    public BiConsumer<byte[], Column> decoder() {
        Decoder decoder = format.decoder();
        int[] first = {0};
        return (text, target) -> {
            byte[] object = Arrays.copyOf(lead, lead.length + text.length + 1);
            System.arraycopy(text, 0, object, lead.length, text.length);
            object[object.length - 1] = '}';
            decoder.clear();
            decoder.decode(object, 0, object.length);
            target.appendRows(decoder.columns().get(0), first, 0, 1);
        };
    }
}
