package dev.tidewater.cli.spi;

import java.util.function.Supplier;

/**
 * One alternative of a {@link Choice}, such as the source {@code kafka}.
 *
 * @param shape called only for a file that uses the name, so that others load none of its classes
 * @param <T> what it is read as
 */
public record Offer<T>(String name, String description, Supplier<Shape<? extends T>> shape) {}
