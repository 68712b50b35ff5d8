package dev.tidewater.cli.spi;

import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What may stand after a key: how it is read, and its JSON Schema. {@link Shapes} has the simple ones, and {@link Block}
 * and {@link Choice} put them together.
 *
 * @param <T> what it is read as
 */
public interface Shape<T> {
    /** Reads a value, or throws its {@link Node#error}. */
    T read(Node node);

    /** The JSON Schema, in draft 7, of maps, lists and scalars. Its {@code title} names the shape in a few words. */
    Map<String, Object> schema();

    /** A shape of these two functions. */
    static <T> Shape<T> of(Function<Node, T> reader, Supplier<Map<String, Object>> schema) {
        return new Shape<>() {
            @Override
            public T read(Node node) {
                return reader.apply(node);
            }

            @Override
            public Map<String, Object> schema() {
                return schema.get();
            }
        };
    }

    /** Converts what was read. An {@link IllegalArgumentException} is reported at the value's line. */
    default <U> Shape<U> map(Function<? super T, U> convert) {
        return of(node -> node.attempt(() -> convert.apply(read(node))), this::schema);
    }

    /** The same, and {@linkplain Node#share shares} what it reads. */
    default Shape<T> shared() {
        return of(node -> node.share(read(node)), this::schema);
    }
}
