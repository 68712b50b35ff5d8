package dev.tidewater.cli.spi;

import java.util.Optional;

/** The values in one {@link Block} of a file. */
public final class Values {
    private final Node block;

    Values(Node block) {
        this.block = block;
    }

    /** Reads a key that must be there. */
    public <V> V get(Key<V> key) {
        return find(key).orElseThrow(() -> block.error("needs the key '" + key.name() + "'"));
    }

    /** Reads a key if it is there. */
    public <V> Optional<V> find(Key<V> key) {
        return Optional.ofNullable(block.entries().get(key.name())).map(key.shape()::read);
    }

    /** Whether a key is there. */
    public boolean has(Key<?> key) {
        return block.entries().containsKey(key.name());
    }

    /** See {@link Node#share}. */
    public <T> T share(T part) {
        return block.share(part);
    }
}
