package dev.tidewater.benchmarks.data;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Sums JSON objects of a flat shape by their values, to the checksum that {@link Messages} keeps. The order of keys, a
 * null that is left out, and the spelling of numbers, strings and instants make no difference.
 */
public final class JsonSum implements Checksum.OfMessages {
    private static final JsonFactory JSON = new JsonFactory();

    private final List<NestedField> columns;
    private final Map<String, Integer> places = new HashMap<>();
    private final Checksum.Accumulator rows;

    /** Starts at no rows. */
    public JsonSum(Shape shape) {
        this.columns = shape.schema().columns();
        this.rows = new Checksum.Accumulator(shape.rows().type());
        columns.forEach(column -> places.put(column.name(), places.size()));
    }

    @Override
    public void add(ByteBuffer message) {
        @Nullable Object[] row = new Object[columns.size()];
        try (JsonParser json =
                JSON.createParser(message.array(), message.arrayOffset() + message.position(), message.remaining())) {
            require(json.nextToken() == JsonToken.START_OBJECT, json);
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                int place = places.getOrDefault(key, -1);
                require(place >= 0 && row[place] == null, json);
                if (json.nextToken() != JsonToken.VALUE_NULL) {
                    row[place] = value(columns.get(place).type(), json);
                }
            }
            require(json.nextToken() == null, json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        rows.add(Arrays.asList(row));
    }

    @Override
    public Checksum total() {
        return rows.total();
    }

    private static Object value(Type type, JsonParser json) throws IOException {
        return switch (type.typeId()) {
            case STRING -> text(json);
            case TIMESTAMP -> Instant.parse(text(json));
            case INTEGER, LONG -> json.getNumberValue();
            case DOUBLE -> json.getDoubleValue();
            case BOOLEAN -> json.getBooleanValue();
            default -> throw new IllegalArgumentException("Cannot sum a column of type " + type);
        };
    }

    private static String text(JsonParser json) throws IOException {
        require(json.hasToken(JsonToken.VALUE_STRING), json);
        return json.getText();
    }

    private static void require(boolean expected, JsonParser json) throws IOException {
        if (!expected) {
            throw new JsonParseException(json, "Unexpected '" + json.getText() + "'");
        }
    }
}
