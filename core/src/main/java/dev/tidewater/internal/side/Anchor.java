package dev.tidewater.internal.side;

import dev.tidewater.spi.Position;
import dev.tidewater.spi.SourcePosition;
import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/**
 * The pipeline's own position, which is committed after every side table and is the only point to resume from.
 *
 * @param position as it was claimed or last committed
 */
public record Anchor(String pipeline, Position position) implements Serializable {
    /** Gives a position that has none its epoch. Marks count only in the epoch in which they were stored. */
    public static SourcePosition withEpoch(SourcePosition start) {
        return start.hasSideOutputs()
                ? start
                : start.with(Map.of(SourcePosition.EPOCH, UUID.randomUUID().toString()), Map.of());
    }

    String epoch() {
        return Objects.requireNonNull(position.source().identity().get(SourcePosition.EPOCH));
    }
}
