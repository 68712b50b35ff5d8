package dev.tidewater.cli.spi;

/**
 * A key of a {@link Block}.
 *
 * @param name in lower case, with hyphens
 * @param description one sentence or two, for editors and the manual
 * @param <V> what its value is read as
 */
public record Key<V>(String name, Shape<V> shape, String description, boolean isRequired) {
    /** A key that must be there. */
    public static <V> Key<V> required(String name, Shape<V> shape, String description) {
        return new Key<>(name, shape, description, true);
    }

    /** A key that may be left out. */
    public static <V> Key<V> optional(String name, Shape<V> shape, String description) {
        return new Key<>(name, shape, description, false);
    }
}
