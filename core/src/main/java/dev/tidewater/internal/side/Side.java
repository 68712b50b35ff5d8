package dev.tidewater.internal.side;

import dev.tidewater.Sink;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table beside the pipeline's own destination.
 *
 * @param route its name if it is a route, and null if it takes dead letters
 */
public record Side(Sink sink, @Nullable String route) {
    /** Gives a pipeline's new name the marks of its old one, and all else that the table keeps for it. It may be called again. */
    public void copyMarks(String oldName, String newName) {
        try (SinkCommitter from = sink.openPositions(positionName(oldName));
                SinkCommitter to = sink.openPositions(positionName(newName))) {
            to.inheritFrom(positionName(oldName));
            // The new name counts its generations afresh, and would take a higher one for a later run's.
            from.position()
                    .map(old ->
                            new Position(old.owner(), 1, UUID.randomUUID().toString(), old.destination(), old.source()))
                    .ifPresent(copy -> to.commit(to.position(), copy, List.of()));
        }
    }

    /** The name under which it stores its marks. */
    String positionName(String pipeline) {
        return route == null ? pipeline + ".dead-letters" : pipeline;
    }
}
