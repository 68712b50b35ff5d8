package dev.tidewater.cli.spi;

import dev.tidewater.cli.internal.JsonText;
import dev.tidewater.cli.internal.Spelling;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One of several named alternatives, written as a mapping with that one key. One that needs no keys of its own may be
 * written as its bare name, as in {@code format: json}.
 *
 * @param <T> what each is read as
 */
public final class Choice<T> implements Shape<T> {
    private final String noun;
    private final Map<String, Offer<T>> offers = new LinkedHashMap<>();

    /**
     * A choice among these.
     *
     * @param noun what errors call an alternative, such as {@code "source"}
     * @throws IllegalArgumentException if two have one name
     */
    public Choice(String noun, List<Offer<T>> offers) {
        this.noun = noun;
        for (Offer<T> offer : offers) {
            if (this.offers.put(offer.name(), offer) != null) {
                throw new IllegalArgumentException("Two plug-ins offer the " + noun + " '" + offer.name() + "'");
            }
        }
    }

    @Override
    public T read(Node node) {
        if (node.type() == Node.Type.TEXT) {
            return offers.containsKey(node.text())
                    ? read(node.text(), node.empty(node.text()))
                    : read(node.written(), node.empty(node.written()));
        }
        Iterator<Map.Entry<String, Node>> entries = node.entries().entrySet().iterator();
        if (!entries.hasNext()) {
            throw node.error("needs one of: " + String.join(", ", offers.keySet()));
        }
        Map.Entry<String, Node> chosen = entries.next();
        if (entries.hasNext() && offers.containsKey(chosen.getKey())) {
            throw entries.next()
                    .getValue()
                    .error("stands beside '" + chosen.getKey() + "', where only one " + noun
                            + " may be. Indent it under '" + chosen.getKey() + "' or, in a list, begin it with '- '");
        }
        return read(chosen.getKey(), chosen.getValue());
    }

    private T read(String name, Node value) {
        Offer<T> offer = offers.get(name);
        if (offer == null) {
            throw value.error("is no " + noun + ". " + Spelling.advice(name, offers.keySet()));
        }
        return offer.shape().get().read(value);
    }

    @Override
    public Map<String, Object> schema() {
        Map<String, Object> properties = new LinkedHashMap<>();
        List<String> bare = new ArrayList<>();
        offers.forEach((name, offer) -> {
            Map<String, Object> schema = Shapes.described(offer.shape().get(), offer.description());
            properties.put(name, schema);
            if (schema.get("type") instanceof List<?> types && types.contains("null")) {
                bare.add(name);
            }
        });
        Map<String, Object> schema =
                JsonText.object("title", "one of", "properties", properties, "additionalProperties", false);
        List<Object> forms = new ArrayList<>();
        forms.add(JsonText.object("type", "object", "minProperties", 1, "maxProperties", 1));
        if (!bare.isEmpty()) {
            forms.addAll(List.of(Map.of("enum", bare), Shapes.substituted()));
        }
        schema.put("anyOf", forms);
        return schema;
    }
}
