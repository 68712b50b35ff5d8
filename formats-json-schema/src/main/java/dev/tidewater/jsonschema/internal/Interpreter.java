package dev.tidewater.jsonschema.internal;

import com.fasterxml.jackson.core.JsonToken;
import dev.tidewater.jsonschema.internal.Values.Elements;
import dev.tidewater.jsonschema.internal.Values.Members;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out which values a schema allows, from the keywords that bear on their types. */
final class Interpreter {
    private static final int MAX_DEPTH = 300;
    private static final int MAX_VISITS = 200_000;
    private static final Set<String> TYPES =
            Set.of("null", "boolean", "string", "integer", "number", "array", "object");

    private final Documents documents;
    private final Set<Node> enclosing = new HashSet<>();
    private int visits;

    Interpreter(Documents documents) {
        this.documents = documents;
    }

    Values valuesOf(Node schema) {
        if (schema.kind.isBoolean()) {
            return schema.kind == JsonToken.VALUE_TRUE ? Values.ANY : Values.NONE;
        }
        if (schema.kind != JsonToken.START_OBJECT) {
            throw schema.invalid("must be an object or a boolean");
        }
        if (++visits > MAX_VISITS || enclosing.size() > MAX_DEPTH) {
            throw new IllegalArgumentException("With its references followed, the schema has over " + MAX_VISITS
                    + " parts, or lies over " + MAX_DEPTH + " deep");
        }
        if (!enclosing.add(schema)) {
            // No columns can hold a type within itself.
            return Values.ANY;
        }
        Values values = combined(schema);
        enclosing.remove(schema);
        return schema.is("nullable", JsonToken.VALUE_TRUE) ? values.orNull() : values;
    }

    private Values combined(Node schema) {
        Values values = own(schema);
        if (schema.has("$ref")) {
            values = valuesOf(documents.target(schema)).and(values);
        }
        Values inherited = Values.ANY;
        for (Node part : schema.within("allOf")) {
            inherited = inherited.and(valuesOf(part));
        }
        values = schema.has("allOf") ? inherited.and(values) : values;
        for (String choice : List.of("oneOf", "anyOf")) {
            if (schema.has(choice)) {
                values = anyOf(values, schema.within(choice), Values.NONE);
            }
        }
        // Whether or not their conditions hold, the properties that these add need columns.
        List<Node> conditional = new ArrayList<>(schema.within("dependentSchemas"));
        schema.within("dependencies").stream()
                .filter(dependency -> dependency.kind == JsonToken.START_OBJECT)
                .forEach(conditional::add);
        Stream.of("then", "else").filter(schema::has).map(schema::get).forEach(conditional::add);
        values = anyOf(values, conditional, values);
        Node constant = schema.get("const");
        if (constant != null || schema.has("enum")) {
            Collection<Node> constants = constant != null ? List.of(constant) : schema.within("enum");
            values = values.and(constants.stream().map(Interpreter::like).reduce(Values.NONE, Values::or));
        }
        return values;
    }

    private Values anyOf(Values common, Collection<Node> branches, Values start) {
        Values values = start;
        for (Node branch : branches) {
            values = values.or(common.and(valuesOf(branch)));
        }
        return values;
    }

    private Values own(Node schema) {
        Set<String> types = typesOf(schema);
        boolean numbers = types.contains("number");
        return new Values(
                types.contains("null"),
                types.contains("boolean"),
                types.contains("string") ? Scalar.ofStrings(schema) : null,
                numbers || types.contains("integer") ? Scalar.ofNumbers(schema, !numbers) : null,
                types.contains("array") ? elements(schema) : null,
                types.contains("object") ? members(schema) : null);
    }

    /** Strictly, {@code properties} alone allows a number too, but no one who writes it means that. */
    private static Set<String> typesOf(Node schema) {
        Node type = schema.get("type");
        if (type == null) {
            return schema.has("properties")
                    ? Set.of("object", "null")
                    : schema.has("items") ? Set.of("array", "null") : TYPES;
        }
        Set<String> types = new HashSet<>();
        for (Node name : type.kind == JsonToken.START_ARRAY ? type.members.values() : List.of(type)) {
            if (!TYPES.contains(name.text)) {
                throw name.invalid("is '" + name.text + "', which is not a type of JSON Schema");
            }
            types.add(name.text);
        }
        return types;
    }

    private Elements elements(Node schema) {
        boolean oldTuple = schema.is("items", JsonToken.START_ARRAY);
        Collection<Node> first = schema.within(oldTuple ? "items" : "prefixItems");
        Node rest = schema.get(oldTuple ? "additionalItems" : "items");
        if (rest == null && first.isEmpty()) {
            return Elements.ANY;
        }
        return new Elements(anyOf(Values.ANY, first, rest == null ? Values.NONE : valuesOf(rest)));
    }

    private Members members(Node schema) {
        Map<String, Values> named = new LinkedHashMap<>();
        for (Node property : schema.within("properties")) {
            named.put(property.name, valuesOf(property));
        }
        Set<String> required =
                schema.within("required").stream().map(name -> name.text).collect(Collectors.toSet());
        return new Members(named, required, others(schema));
    }

    /** Tools write {@code true} or an empty schema to say only that more members are no error. */
    private @Nullable Values others(Node schema) {
        Node additional = schema.get("additionalProperties");
        boolean saysNothing =
                additional == null || (additional.kind != JsonToken.VALUE_FALSE && additional.members.isEmpty());
        Collection<Node> patterns = schema.within("patternProperties");
        if (saysNothing && patterns.isEmpty()) {
            return null;
        }
        return anyOf(Values.ANY, patterns, additional == null ? Values.NONE : valuesOf(additional));
    }

    private static Values like(Node constant) {
        return new Values(
                constant.kind == JsonToken.VALUE_NULL,
                constant.kind.isBoolean(),
                constant.kind == JsonToken.VALUE_STRING ? Scalar.ANY : null,
                constant.kind == JsonToken.VALUE_NUMBER_INT
                        ? Scalar.ofWhole(new BigInteger(constant.text))
                        : constant.kind == JsonToken.VALUE_NUMBER_FLOAT ? Scalar.ANY : null,
                constant.kind == JsonToken.START_ARRAY ? Elements.ANY : null,
                constant.kind == JsonToken.START_OBJECT ? Members.ANY : null);
    }
}
