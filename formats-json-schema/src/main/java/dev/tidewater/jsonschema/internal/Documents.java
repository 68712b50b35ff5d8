package dev.tidewater.jsonschema.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidewater.registry.spi.SchemaText;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A schema and those that were given with it. It follows references among them, and fetches nothing. */
final class Documents {
    private static final String ROOT = "";

    private final Map<String, String> texts = new HashMap<>();
    private final Node root;
    /** Documents by their names, and schemas by their ids and anchors. */
    private final Map<String, Node> named = new HashMap<>();
    /** What references within a document, or within a schema that has an id, are relative to. */
    private final Map<Node, String> bases = new HashMap<>();

    private final Map<String, List<Node>> referrers = new HashMap<>();

    Documents(String schema, Map<String, String> others) {
        this.root = add(ROOT, schema);
        others.forEach(this::add);
    }

    Node root() {
        return root;
    }

    /** Returns what a schema's {@code $ref} points to. */
    Node target(Node schema) {
        Node target = find(schema);
        if (target == null) {
            throw schema.invalid("refers to '" + schema.text("$ref", "") + "', which is neither in it nor among its"
                    + " references");
        }
        return target;
    }

    SchemaText withReferences() {
        return withReferences(ROOT, new HashMap<>(), new HashSet<>());
    }

    /** Of documents that refer to each other, only the first lists the other, since a registry has no cycles. */
    private SchemaText withReferences(String name, Map<String, SchemaText> done, Set<String> begun) {
        begun.add(name);
        Set<String> needed = new LinkedHashSet<>();
        for (Node referrer : referrers.getOrDefault(name, List.of())) {
            Node target = find(referrer);
            if (target != null) {
                needed.add(documentOf(target).name);
            }
        }
        List<SchemaText.Reference> references = new ArrayList<>();
        for (String other : needed) {
            SchemaText schema = begun.contains(other) ? done.get(other) : withReferences(other, done, begun);
            if (schema != null) {
                references.add(new SchemaText.Reference(other, schema));
            }
        }
        SchemaText schema = new SchemaText(requireNonNull(texts.get(name)), references);
        done.put(name, schema);
        return schema;
    }

    private Node add(String name, String text) {
        Node document = Node.parse(name, text);
        texts.put(name, text);
        named.put(name, document);
        bases.put(document, name);
        index(document, name, name);
        return document;
    }

    private void index(Node node, String outerBase, String document) {
        // Draft 4 has no dollar sign, and up to draft 7 an anchor is an id that starts with #.
        String id = node.text("$id", node.parent == null ? node.text("id", "") : "");
        String base = outerBase;
        if (!beforeHash(id).isEmpty()) {
            base = resolve(outerBase, beforeHash(id));
            bases.put(node, base);
            named.putIfAbsent(base, node);
        }
        String anchor = node.text("$anchor", afterHash(id));
        if (!anchor.isEmpty()) {
            named.putIfAbsent(base + "#" + anchor, node);
        }
        if (!node.text("$ref", "").isEmpty()) {
            referrers.computeIfAbsent(document, name -> new ArrayList<>()).add(node);
        }
        for (Node member : node.members.values()) {
            index(member, base, document);
        }
    }

    private @Nullable Node find(Node schema) {
        String reference = schema.text("$ref", "");
        Node scope = schema;
        while (!bases.containsKey(scope)) {
            scope = requireNonNull(scope.parent);
        }
        String name = beforeHash(reference);
        if (!name.isEmpty()) {
            // A registry names a reference just as it is written, and sometimes with its fragment.
            Node written = named.getOrDefault(name, named.get(reference));
            scope = named.getOrDefault(resolve(requireNonNull(bases.get(scope)), name), written);
        }
        String fragment = URLDecoder.decode(afterHash(reference).replace("+", "%2B"), UTF_8);
        if (scope == null || fragment.isEmpty()) {
            return scope;
        }
        if (!fragment.startsWith("/")) {
            return named.get(bases.get(scope) + "#" + fragment);
        }
        for (String step : fragment.substring(1).split("/", -1)) {
            scope = scope == null ? null : scope.get(step.replace("~1", "/").replace("~0", "~"));
        }
        return scope;
    }

    private static Node documentOf(Node node) {
        return node.parent == null ? node : documentOf(node.parent);
    }

    private static String resolve(String base, String reference) {
        try {
            return new URI(base).resolve(new URI(reference)).toString();
        } catch (URISyntaxException e) {
            return reference;
        }
    }

    private static String beforeHash(String uri) {
        return uri.contains("#") ? uri.substring(0, uri.indexOf('#')) : uri;
    }

    private static String afterHash(String uri) {
        return uri.contains("#") ? uri.substring(uri.indexOf('#') + 1) : "";
    }
}
