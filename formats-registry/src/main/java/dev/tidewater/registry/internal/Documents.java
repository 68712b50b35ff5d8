package dev.tidewater.registry.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tidewater.PipelineException;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Small JSON objects as maps and lists. Scalars are read as their text, and nulls are left out. */
final class Documents {
    private static final JsonFactory JSON = new JsonFactory();
    private static final JsonFactory BOUNDED = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxTokenCount(100_000).build())
            .build();

    private Documents() {}

    /** Returns the object that the text holds, which is empty if it holds none. */
    static Map<?, ?> parse(String text) {
        try {
            return object(JSON, text);
        } catch (IOException e) {
            return Map.of();
        }
    }

    /** The same for text from elsewhere, whose every few bytes could become an object. */
    static Map<?, ?> parseAnswer(String request, String text) {
        try {
            return object(BOUNDED, text);
        } catch (StreamConstraintsException e) {
            throw new PipelineException(
                    "The schema registry's answer to " + request + " has over 100,000 tokens or 1,000 levels", e);
        } catch (IOException e) {
            return Map.of();
        }
    }

    private static Map<?, ?> object(JsonFactory factory, String text) throws IOException {
        try (JsonParser parser = factory.createParser(text)) {
            return parser.nextToken() == JsonToken.START_OBJECT ? (Map<?, ?>) read(parser) : Map.of();
        }
    }

    static String print(Object document) {
        StringWriter text = new StringWriter();
        try (JsonGenerator generator = JSON.createGenerator(text)) {
            write(document, generator);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static Object read(JsonParser parser) throws IOException {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Object> members = new HashMap<>();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                if (parser.nextToken() != JsonToken.VALUE_NULL) {
                    members.put(name, read(parser));
                }
            }
            return members;
        }
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Object> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(read(parser));
            }
            return elements;
        }
        return parser.getText();
    }

    private static void write(Object value, JsonGenerator generator) throws IOException {
        if (value instanceof Map<?, ?> members) {
            generator.writeStartObject();
            for (Map.Entry<?, ?> member : members.entrySet()) {
                generator.writeFieldName(member.getKey().toString());
                write(member.getValue(), generator);
            }
            generator.writeEndObject();
        } else if (value instanceof Iterable<?> elements) {
            generator.writeStartArray();
            for (Object element : elements) {
                write(element, generator);
            }
            generator.writeEndArray();
        } else if (value instanceof Integer number) {
            generator.writeNumber(number);
        } else {
            generator.writeString(value.toString());
        }
    }
}
