package dev.tidewater.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.value.ValueParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * What a message means, by Jackson's reading of its syntax and the documented rules for fields. The text of a
 * primitive goes to {@link ValueParser}, which has its own oracles.
 */
final class JacksonOracle {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();
    private static final Set<Type.TypeID> ONLY_QUOTED = Set.of(Type.TypeID.BINARY, Type.TypeID.FIXED, Type.TypeID.UUID);

    private long skippedFields;

    record Row(Object values, long skippedFields) {}

    /** A value: a string's text or anything else's source, and the members of an object or array. */
    private record Node(String key, JsonToken token, String text, List<Node> members) {}

    private JacksonOracle() {}

    /** Returns the row, or nothing for a bad record. */
    static Optional<Row> read(Types.StructType struct, byte[] message) {
        try {
            String source = UTF_8.newDecoder().decode(ByteBuffer.wrap(message)).toString();
            try (JsonParser parser = JSON.createParser(source)) {
                require(parser.nextToken() == JsonToken.START_OBJECT);
                Node root = node("", parser, source);
                require(parser.nextToken() == null);
                JacksonOracle oracle = new JacksonOracle();
                return Optional.of(new Row(oracle.struct(struct, root), oracle.skippedFields));
            }
        } catch (IOException | BadRecordException e) {
            return Optional.empty();
        }
    }

    private static Node node(String key, JsonParser parser, String source) throws IOException {
        JsonToken token = parser.currentToken();
        if (token.isScalarValue()) {
            return new Node(key, token, parser.getText(), List.of());
        }
        int start = (int) parser.currentTokenLocation().getCharOffset();
        List<Node> members = new ArrayList<>();
        while (!parser.nextToken().isStructEnd()) {
            String name = "";
            if (token == JsonToken.START_OBJECT) {
                name = parser.currentName();
                parser.nextToken();
            }
            members.add(node(name, parser, source));
        }
        int end = (int) parser.currentLocation().getCharOffset();
        return new Node(key, token, source.substring(start, end), members);
    }

    private Object value(Types.NestedField field, Node node) {
        Type type = field.type();
        if (node == null || node.token == JsonToken.VALUE_NULL) {
            require(field.isOptional());
            return null;
        }
        if (type.isPrimitiveType()) {
            require(node.token == JsonToken.VALUE_STRING || !ONLY_QUOTED.contains(type.typeId()));
            return primitive(type, node.text);
        }
        require(node.token == (type.isListType() ? JsonToken.START_ARRAY : JsonToken.START_OBJECT));
        List<Types.NestedField> inner = type.asNestedType().fields();
        if (type.isListType()) {
            return node.members.stream()
                    .map(element -> value(inner.get(0), element))
                    .toList();
        }
        if (type.isStructType()) {
            return struct(type.asStructType(), node);
        }
        Map<Object, Object> entries = new LinkedHashMap<>();
        node.members.forEach(
                entry -> entries.put(primitive(inner.get(0).type(), entry.key), value(inner.get(1), entry)));
        require(entries.size() == node.members.size());
        return entries;
    }

    private List<Object> struct(Types.StructType struct, Node object) {
        object.members.forEach(member -> require(UTF_8.newEncoder().canEncode(member.key)));
        skippedFields += object.members.size();
        List<Object> values = new ArrayList<>();
        for (Types.NestedField field : struct.fields()) {
            List<Node> similar = object.members.stream()
                    .filter(member -> member.key.equalsIgnoreCase(field.name()))
                    .toList();
            List<Node> exact = similar.stream()
                    .filter(member -> member.key.equals(field.name()))
                    .toList();
            List<Node> matches = exact.isEmpty() ? similar : exact;
            require(matches.size() <= 1);
            skippedFields -= matches.size();
            values.add(value(field, matches.isEmpty() ? null : matches.get(0)));
        }
        return values;
    }

    private static Object primitive(Type type, String text) {
        require(UTF_8.newEncoder().canEncode(text));
        Column column = Column.of(type);
        byte[] bytes = text.getBytes(UTF_8);
        ValueParser.of(type).append(column, bytes, 0, bytes.length);
        return Rows.plain(JavaValues.get(column, 0));
    }

    private static void require(boolean rule) {
        if (!rule) {
            throw new BadRecordException("a rule is broken");
        }
    }
}
