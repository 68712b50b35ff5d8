package dev.tidewater.spi.engine;

import dev.tidewater.internal.engine.Positions;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import java.io.Serializable;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the source held beyond a position.
 *
 * @param from that position, or null if the run starts afresh
 */
public record Survey(@Nullable SourcePosition from, Discovery found) implements Serializable {
    /**
     * Whether this still lists the work from another position. Offsets may have moved, since they are taken from the
     * position; but a changed identity may stand for splits that were finished and dropped meanwhile.
     */
    boolean holdsFor(Optional<SourcePosition> position) {
        return from == null
                ? position.isEmpty()
                : position.isPresent()
                        && position.get().identity().equals(from.identity())
                        && knowsSplitsOf(position.get());
    }

    /** Where a claim would begin. */
    SourcePosition start() {
        return Positions.withNewSplits(Optional.ofNullable(from), found);
    }

    /** Another run may have begun splits that hold some of the same records as those found here. */
    boolean knowsSplitsOf(SourcePosition position) {
        Set<String> unknown = new HashSet<>(position.offsets().keySet());
        found.backlog().forEach(range -> unknown.remove(range.split().id()));
        return unknown.stream().allMatch(split -> from != null && from.offsets().containsKey(split));
    }
}
