package dev.tidewater.spi;

import java.util.Optional;

/**
 * A line of text in a pipeline's destination, by which replicas tell that the owner is alive. The last writer wins:
 * safety rests on the generation, and never on this. One thread at a time uses it, and any method may throw.
 */
public interface LeaseStore extends AutoCloseable {
    /** Reads the text afresh; empty if there is none, or no destination. */
    Optional<String> read();

    /** Replaces the text. It does nothing while the pipeline has yet to create its destination. */
    void write(String text);

    @Override
    void close();
}
