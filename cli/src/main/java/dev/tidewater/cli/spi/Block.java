package dev.tidewater.cli.spi;

import dev.tidewater.cli.internal.JsonText;
import dev.tidewater.cli.internal.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Keys that together make one value. Each is described once, and that gives the parser, the errors and the JSON Schema.
 * It is immutable: each method returns a longer block.
 *
 * <pre>{@code
 * Key<String> url = Key.required("url", Shapes.TEXT, "Where the feed is.");
 * Block.of(values -> Feed.at(values.get(url)), url)
 *         .option("timeout", Shapes.DURATION, "How long to wait.", Feed::timeout);
 * }</pre>
 *
 * <p>Options are applied in the order of these calls, whatever their order in the file.
 *
 * @param <T> what it makes
 */
public final class Block<T> implements Shape<T> {
    private final List<Key<?>> keys;
    private final List<Rivals> rivals;
    private final Function<Node, T> maker;

    private record Rivals(List<String> names, boolean needsOne) {}

    private Block(List<Key<?>> keys, List<Rivals> rivals, Function<Node, T> maker) {
        this.keys = keys;
        this.rivals = rivals;
        this.maker = maker;
    }

    /** A block whose value is first made from these keys. */
    public static <T> Block<T> of(Function<Values, T> maker, Key<?>... keys) {
        return new Block<>(List.of(keys), List.of(), node -> maker.apply(new Values(node)));
    }

    /** Goes on with another value, made from this one and from further keys. */
    public <U> Block<U> then(BiFunction<T, Values, U> next, Key<?>... more) {
        return new Block<>(
                joined(keys, List.of(more)), rivals, node -> next.apply(maker.apply(node), new Values(node)));
    }

    /** Adds a key that may be left out, and what it does to the value. */
    public <V> Block<T> option(String name, Shape<V> shape, String description, BiFunction<T, V, T> apply) {
        return new Block<>(joined(keys, List.of(Key.optional(name, shape, description))), rivals, node -> {
            T made = maker.apply(node);
            Node value = node.entries().get(name);
            return value == null ? made : value.attempt(() -> apply.apply(made, shape.read(value)));
        });
    }

    /** Adds a key that is false by default, and what true does. */
    public Block<T> flag(String name, String description, UnaryOperator<T> apply) {
        return option(name, Shapes.BOOLEAN, description, (made, on) -> on ? apply.apply(made) : made);
    }

    /** Adds a key that holds a mapping, and what each entry does. */
    public <V> Block<T> each(String name, Shape<V> shape, String description, EntryOption<T, V> apply) {
        return option(name, Shapes.mapOf(shape), description, (made, entries) -> {
            T result = made;
            for (Map.Entry<String, V> entry : entries.entrySet()) {
                result = apply.apply(result, entry.getKey(), entry.getValue());
            }
            return result;
        });
    }

    /** Adds a key that holds a list, and what each item does. */
    public <V> Block<T> repeated(String name, Shape<V> shape, String description, BiFunction<T, V, T> apply) {
        return option(name, Shapes.oneOrMore(shape), description, (made, items) -> {
            T result = made;
            for (V item : items) {
                result = apply.apply(result, item);
            }
            return result;
        });
    }

    /** Refuses a block that has two of these keys. */
    public Block<T> atMostOneOf(String... names) {
        return new Block<>(keys, joined(rivals, List.of(new Rivals(List.of(names), false))), maker);
    }

    /** Refuses a block that has two of these keys, or none. */
    public Block<T> exactlyOneOf(String... names) {
        return new Block<>(keys, joined(rivals, List.of(new Rivals(List.of(names), true))), maker);
    }

    @Override
    public T read(Node node) {
        Map<String, Node> entries = node.entries();
        List<String> known = keys.stream().map(Key::name).toList();
        entries.forEach((name, value) -> {
            if (!known.contains(name)) {
                throw value.error("is not a key here. " + Spelling.advice(name, known));
            }
        });
        for (Key<?> key : keys) {
            if (key.isRequired() && !entries.containsKey(key.name())) {
                throw node.error("needs the key '" + key.name() + "': " + key.description());
            }
        }
        for (Rivals group : rivals) {
            List<String> given =
                    entries.keySet().stream().filter(group.names::contains).toList();
            if (given.size() > 1) {
                throw Objects.requireNonNull(entries.get(given.get(1))).error("cannot go with '" + given.get(0) + "'");
            }
            if (given.isEmpty() && group.needsOne) {
                throw node.error("needs one of these keys: " + String.join(", ", group.names));
            }
        }
        return node.attempt(() -> maker.apply(node));
    }

    @Override
    public Map<String, Object> schema() {
        Map<String, Object> properties = new LinkedHashMap<>();
        keys.forEach(key -> properties.put(key.name(), Shapes.described(key.shape(), key.description())));
        List<String> required =
                keys.stream().filter(Key::isRequired).map(Key::name).toList();
        boolean mayBeEmpty = required.isEmpty() && rivals.stream().noneMatch(Rivals::needsOne);
        Map<String, Object> schema =
                JsonText.object("title", "keys", "type", mayBeEmpty ? List.of("object", "null") : "object");
        schema.putAll(JsonText.object("properties", properties, "required", required, "additionalProperties", false));
        if (!rivals.isEmpty()) {
            schema.put("allOf", rivals.stream().map(Block::schema).toList());
        }
        return schema;
    }

    private static Map<String, Object> schema(Rivals group) {
        List<Object> cases = new ArrayList<>();
        group.names.forEach(name -> cases.add(JsonText.object("type", "object", "required", List.of(name))));
        if (!group.needsOne) {
            cases.add(Map.of("not", Map.of("anyOf", List.copyOf(cases))));
        }
        return Map.of("oneOf", cases);
    }

    private static <E> List<E> joined(List<E> first, List<E> second) {
        List<E> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    /**
     * What one entry of a mapping does.
     *
     * @param <T> what the block makes
     * @param <V> the entry's value
     */
    @FunctionalInterface
    public interface EntryOption<T, V> {
        /** Returns the changed value. */
        T apply(T made, String name, V value);
    }
}
