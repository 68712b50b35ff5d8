package dev.tidewater.cli.spi;

import dev.tidewater.FileFormat;
import dev.tidewater.Flow;
import dev.tidewater.Format;
import dev.tidewater.Sink;
import dev.tidewater.Source;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Adds names to pipeline files. It is found by {@link java.util.ServiceLoader}, as the built-in ones are, and should do
 * no work until an offer's shape is asked for.
 */
public interface Plugin {
    /** What may stand under {@code source}. */
    default List<Offer<Source>> sources() {
        return List.of();
    }

    /** What may stand under {@code sink}. */
    default List<Offer<Sink>> sinks() {
        return List.of();
    }

    /** Formats of messages. */
    default List<Offer<Format>> formats() {
        return List.of();
    }

    /** Formats of files. */
    default List<Offer<FileFormat>> fileFormats() {
        return List.of();
    }

    /** What may stand in {@code transforms}. Each is read as a function that adds its step to a flow. */
    default List<Offer<UnaryOperator<Flow>>> transforms() {
        return List.of();
    }
}
