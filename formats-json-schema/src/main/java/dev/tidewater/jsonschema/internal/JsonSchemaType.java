package dev.tidewater.jsonschema.internal;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Column;
import dev.tidewater.jsonschema.internal.Values.Members;
import dev.tidewater.registry.spi.MessageType;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Encoder;
import dev.tidewater.text.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A schema's messages, as the JSON format reads and writes them. */
public final class JsonSchemaType implements MessageType {
    private static final int[] FIRST_ROW = {0};

    private final String name;
    private final JsonSchemaLanguage options;
    private final boolean isPlainValue;
    private final Members fields;
    private final Json json;
    private final Set<Integer> jsonText;

    JsonSchemaType(String name, Values values, JsonSchemaLanguage options) {
        Members object = values.isOneKind() ? values.objects() : null;
        if (object != null && object.named().isEmpty()) {
            object = null;
        }
        this.name = name;
        this.options = options;
        this.isPlainValue = object == null;
        this.fields =
                object != null ? object : new Members(Map.of(PlainValues.NAME, values), Set.of(PlainValues.NAME), null);
        this.json = Layout.of(fields, options, null);
        Schema columns = json.schema();
        this.jsonText = Layout.jsonTextOf(fields, options).stream()
                .map(path -> columns.findField(path).fieldId())
                .collect(Collectors.toUnmodifiableSet());
    }

    /** The format that reads the messages, if they are objects. */
    public Json json() {
        return json;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Types.StructType row() {
        return json.schema().asStruct();
    }

    @Override
    public boolean isPlainValue() {
        return isPlainValue;
    }

    @Override
    public boolean isJsonText(int fieldId) {
        return jsonText.contains(fieldId);
    }

    @Override
    public RowReader reader(@Nullable Column[] columns) {
        Decoder decoder = json.decoder();
        List<Column> decoded = decoder.columns();
        RowReader objects = (bytes, from, to) -> {
            decoder.clear();
            decoder.decode(bytes, from, to - from);
            for (int i = 0; i < columns.length; i++) {
                Column column = columns[i];
                if (column != null) {
                    column.appendRows(decoded.get(i), FIRST_ROW, 0, 1);
                }
            }
            return (int) decoder.skippedFields();
        };
        return isPlainValue ? PlainValues.reader(objects) : objects;
    }

    @Override
    public Encoder encoder(Schema input) {
        try {
            return isPlainValue
                    ? PlainValues.encoder(input, rows -> Layout.of(fields, options, rows))
                    : Layout.of(fields, options, input).encoder(input);
        } catch (IllegalArgumentException e) {
            throw new PipelineException("JsonSchema cannot write these rows: " + e.getMessage(), e);
        }
    }
}
