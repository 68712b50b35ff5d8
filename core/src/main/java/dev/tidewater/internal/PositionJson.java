package dev.tidewater.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SourcePosition;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/** The stored form of a {@link Position}. Every later release must read what this one writes. */
public final class PositionJson {
    private static final long VERSION = 1;
    private static final JsonFactory JSON = new JsonFactory();

    private PositionJson() {}

    public static String write(Position position) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            json.writeStartObject();
            json.writeNumberField("version", VERSION);
            json.writeStringField("owner", position.owner());
            json.writeNumberField("generation", position.generation());
            json.writeStringField("commit", position.commitId());
            json.writeStringField("destination", position.destination());
            json.writeObjectFieldStart("source");
            for (Map.Entry<String, String> part : position.source().identity().entrySet()) {
                json.writeStringField(part.getKey(), part.getValue());
            }
            json.writeEndObject();
            json.writeObjectFieldStart("offsets");
            for (Map.Entry<String, Long> split : position.source().offsets().entrySet()) {
                json.writeNumberField(split.getKey(), split.getValue());
            }
            json.writeEndObject();
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    public static Position read(String text) {
        try (JsonParser json = JSON.createParser(text)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new IOException("it is not a JSON object");
            }
            Map<?, ?> fields = readObject(json);
            long version = field(fields, "version", Long.class);
            if (version != VERSION) {
                throw new PipelineException("The stored position has format version " + version
                        + ", and this release reads version " + VERSION + ". Run a later release of Tidewater.");
            }
            return new Position(
                    field(fields, "owner", String.class),
                    field(fields, "generation", Long.class),
                    field(fields, "commit", String.class),
                    field(fields, "destination", String.class),
                    new SourcePosition(map(fields, "source", String.class), map(fields, "offsets", Long.class)));
        } catch (IOException e) {
            throw new PipelineException("The stored position is damaged (" + e.getMessage() + "): " + text, e);
        }
    }

    private static Map<String, Object> readObject(JsonParser json) throws IOException {
        Map<String, Object> fields = new HashMap<>();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            switch (json.nextToken()) {
                case START_OBJECT -> fields.put(name, readObject(json));
                case VALUE_STRING -> fields.put(name, json.getText());
                case VALUE_NUMBER_INT -> fields.put(name, json.getLongValue());
                default -> fields.put(name, json.skipChildren().currentToken());
            }
        }
        return fields;
    }

    private static <T> Map<String, T> map(Map<?, ?> fields, String name, Class<T> type) throws IOException {
        Map<?, ?> entries = field(fields, name, Map.class);
        Map<String, T> typed = new HashMap<>();
        for (Object key : entries.keySet()) {
            typed.put((String) key, field(entries, (String) key, type));
        }
        return typed;
    }

    private static <T> T field(Map<?, ?> fields, String name, Class<T> type) throws IOException {
        Object value = fields.get(name);
        if (value == null || !type.isInstance(value)) {
            throw new IOException("'" + name + "' is missing or of the wrong type");
        }
        return type.cast(value);
    }
}
