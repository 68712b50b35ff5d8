package dev.tidewater.cli.internal.keys;

import dev.tidewater.cli.spi.Block;
import dev.tidewater.cli.spi.Offer;
import dev.tidewater.cli.spi.Shape;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Alternatives that are read as a change to something else, such as a step that is added to a flow. */
final class Steps {
    private Steps() {}

    static <T> Offer<UnaryOperator<T>> bare(String name, String description, UnaryOperator<T> step) {
        return new Offer<>(name, description, () -> Block.of(values -> step));
    }

    static <T, V> Offer<UnaryOperator<T>> of(
            String name, Shape<V> shape, String description, BiFunction<T, V, T> step) {
        return new Offer<>(name, description, () -> shape(shape, step));
    }

    /** What the step refuses, when it is applied later, is still reported at its own line. */
    static <T, V> Shape<UnaryOperator<T>> shape(Shape<V> shape, BiFunction<T, V, T> step) {
        return Shape.of(
                node -> {
                    V value = shape.read(node);
                    return target -> node.attempt(() -> step.apply(target, value));
                },
                shape::schema);
    }
}
