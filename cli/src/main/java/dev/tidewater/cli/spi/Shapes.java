package dev.tidewater.cli.spi;

import dev.tidewater.Secret;
import dev.tidewater.cli.internal.JsonText;
import dev.tidewater.cli.internal.Scalars;
import dev.tidewater.cli.internal.Spelling;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The shapes of simple values, and of lists and mappings of any shape. None guesses: what has two readings is refused. */
public final class Shapes {
    /** Any text, an empty one too. No error quotes it. */
    public static final Shape<String> ANY_TEXT = Shape.of(Node::text, () -> text("text"));

    /** Text that is not empty. */
    public static final Shape<String> TEXT = Shape.of(Shapes::filled, () -> text("text"));

    /** One text, or a list of them. */
    public static final Shape<String[]> TEXTS = oneOrMore(TEXT).map(texts -> texts.toArray(new String[0]));

    /** {@code true} or {@code false}. */
    public static final Shape<Boolean> BOOLEAN = scalar("true or false", "boolean", Scalars::bool);

    /** A whole number. */
    public static final Shape<Long> LONG = scalar("whole number", "integer", Scalars::whole);

    /** A whole number of 32 bits. */
    public static final Shape<Integer> INT = LONG.map(Scalars::narrow);

    /** A number from 0 to 1. */
    public static final Shape<Double> SHARE = scalar("number from 0 to 1", "number", Scalars::share);

    /** A duration with its unit, such as {@code 30s}. */
    public static final Shape<Duration> DURATION = scalar("duration", "string", Scalars::duration);

    /** A number of bytes, such as {@code 128MiB}. */
    public static final Shape<Long> BYTES = scalar("size", List.of("integer", "string"), Scalars::bytes);

    /** A number of bytes under 2 GiB. */
    public static final Shape<Integer> INT_BYTES = BYTES.map(Scalars::narrow);

    /** A time with its offset from UTC. */
    public static final Shape<Instant> INSTANT = scalar("time", "string", Scalars::instant);

    /** One character. */
    public static final Shape<Character> CHARACTER = scalar("character", "string", Scalars::character);

    /** A path, which is relative to the pipeline file. */
    public static final Shape<Path> PATH = Shape.of(node -> node.resolve(filled(node)), () -> text("path"));

    private Shapes() {}

    /** A password: text, or the {@code file} or {@code env} in which to look it up at each use. */
    public static Shape<Secret> secret() {
        Key<Path> file = Key.optional("file", PATH, "A file that holds it.");
        Key<String> variable = Key.optional("env", TEXT, "An environment variable that holds it.");
        Shape<Secret> lookedUp = Block.of(
                        values -> values.find(file)
                                .map(Secret::fromFile)
                                .orElseGet(() -> Secret.fromEnvironment(values.get(variable))),
                        file,
                        variable)
                .exactlyOneOf("file", "env");
        Shape<Secret> either = plainOrKeys(ANY_TEXT.map(Secret::of), lookedUp);
        return Shape.of(either::read, () -> JsonText.object("title", "secret", "allOf", List.of(either.schema())));
    }

    /** One of these constants, in lower case and with hyphens. */
    public static <E extends Enum<E>> Shape<E> oneOf(List<E> constants) {
        Map<String, E> byName = new LinkedHashMap<>();
        constants.forEach(
                each -> byName.put(each.name().toLowerCase(Locale.ROOT).replace('_', '-'), each));
        return Shape.of(
                node -> Optional.ofNullable(byName.get(node.text().toLowerCase(Locale.ROOT)))
                        .orElseThrow(() -> node.error("cannot be '" + node.written() + "'. "
                                + Spelling.advice(node.written(), byName.keySet()))),
                () -> JsonText.object(
                        "title",
                        String.join(", ", byName.keySet()),
                        "anyOf",
                        List.of(Map.of("enum", byName.keySet()), substituted())));
    }

    /** A list, which may be empty. */
    public static <V> Shape<List<V>> listOf(Shape<V> item) {
        return Shape.of(
                node -> node.items().stream().map(item::read).toList(),
                () -> JsonText.object("title", "list of " + title(item), "type", "array", "items", item.schema()));
    }

    /** A list that is not empty, or its only item without the list. */
    public static <V> Shape<List<V>> oneOrMore(Shape<V> item) {
        return Shape.of(
                node -> {
                    List<Node> items = node.type() == Node.Type.LIST ? node.items() : List.of(node);
                    if (items.isEmpty()) {
                        throw node.error("is an empty list");
                    }
                    return items.stream().map(item::read).toList();
                },
                () -> JsonText.object(
                        "title",
                        title(item) + " (one or a list)",
                        "anyOf",
                        List.of(
                                item.schema(),
                                JsonText.object("type", "array", "minItems", 1, "items", item.schema()))));
    }

    /** A mapping whose keys are the user's own, in the file's order. */
    public static <V> Shape<Map<String, V>> mapOf(Shape<V> value) {
        return Shape.of(
                node -> {
                    if (node.type() == Node.Type.EMPTY) {
                        throw node.error("has no entries. Indent them under it");
                    }
                    Map<String, V> read = new LinkedHashMap<>();
                    node.entries().forEach((name, entry) -> read.put(name, value.read(entry)));
                    return read;
                },
                () -> JsonText.object(
                        "title",
                        "names with " + title(value),
                        "type",
                        "object",
                        "additionalProperties",
                        value.schema()));
    }

    /** A short form, which is text or a list, or a long form with keys. */
    public static <V> Shape<V> plainOrKeys(Shape<V> plain, Shape<V> keys) {
        return Shape.of(
                node -> (node.type() == Node.Type.KEYS ? keys : plain).read(node),
                () -> JsonText.object(
                        "title",
                        title(plain) + ", or " + title(keys),
                        "anyOf",
                        List.of(plain.schema(), keys.schema())));
    }

    static Map<String, Object> described(Shape<?> shape, String description) {
        Map<String, Object> schema = JsonText.object("description", description);
        schema.putAll(shape.schema());
        return schema;
    }

    static Map<String, Object> substituted() {
        return JsonText.object("type", "string", "pattern", "\\$\\{");
    }

    private static <V> Shape<V> scalar(String title, Object type, Function<String, V> parser) {
        return Shape.of(
                node -> {
                    try {
                        return parser.apply(node.text());
                    } catch (IllegalArgumentException e) {
                        throw node.error("cannot be '" + node.written() + "': " + e.getMessage());
                    }
                },
                () -> JsonText.object("title", title, "anyOf", List.of(Map.of("type", type), substituted())));
    }

    private static String filled(Node node) {
        String text = node.text();
        if (text.isBlank()) {
            throw node.error(node.written().isBlank() ? "is empty" : "is empty once its variables are substituted");
        }
        return text;
    }

    // An editor takes 010 and true for a number and a boolean.
    private static Map<String, Object> text(String title) {
        return JsonText.object("title", title, "type", List.of("string", "number", "boolean"));
    }

    private static String title(Shape<?> shape) {
        return String.valueOf(shape.schema().get("title"));
    }
}
