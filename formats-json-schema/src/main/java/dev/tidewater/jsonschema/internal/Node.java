package dev.tidewater.jsonschema.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON value within a schema. It knows its place, for errors and for the references that are relative to it. */
final class Node {
    private static final JsonFactory JSON = new JsonFactory();

    final @Nullable Node parent;
    /** Its key or index, or for a whole document its name. */
    final String name;

    final JsonToken kind;
    /** An object's members, or an array's elements by their indexes. */
    final Map<String, Node> members = new LinkedHashMap<>();
    /** A scalar's text. */
    final String text;

    private Node(@Nullable Node parent, String name, JsonParser json) throws IOException {
        this.parent = parent;
        this.name = name;
        this.kind = json.currentToken();
        this.text = json.getText();
        while (kind.isStructStart() && !json.nextToken().isStructEnd()) {
            String key = Integer.toString(members.size());
            if (kind == JsonToken.START_OBJECT) {
                key = json.currentName();
                json.nextToken();
            }
            members.put(key, new Node(this, key, json));
        }
    }

    static Node parse(String name, String text) {
        try (JsonParser json = JSON.createParser(text.startsWith("\uFEFF") ? text.substring(1) : text)) {
            if (json.nextToken() == null) {
                throw new JsonParseException(json, "it is empty");
            }
            Node root = new Node(null, name, json);
            if (json.nextToken() != null) {
                throw new JsonParseException(json, "text follows the value");
            }
            return root;
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw new IllegalArgumentException(
                    (name.isEmpty() ? "The schema" : name) + " is not valid JSON"
                            + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()) + ": "
                            + e.getOriginalMessage(),
                    e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Nullable
    Node get(String key) {
        return members.get(key);
    }

    boolean has(String key) {
        return members.containsKey(key);
    }

    String text(String key, String otherwise) {
        Node member = get(key);
        return member != null && member.kind == JsonToken.VALUE_STRING ? member.text : otherwise;
    }

    boolean is(String key, JsonToken token) {
        Node member = get(key);
        return member != null && member.kind == token;
    }

    @Nullable
    BigDecimal number(String key) {
        Node member = get(key);
        return member != null && member.kind.isNumeric() ? new BigDecimal(member.text) : null;
    }

    /** The members or elements of a member, if it has any. */
    Collection<Node> within(String key) {
        Node member = get(key);
        return member == null ? List.of() : member.members.values();
    }

    IllegalArgumentException invalid(String what) {
        return new IllegalArgumentException("The schema at " + this + " " + what);
    }

    @Override
    public String toString() {
        return parent == null ? name + "#" : parent + "/" + name;
    }
}
