package dev.tidewater.internal.route;

import dev.tidewater.spi.Background;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The committer of a table that holds positions and no rows. The rows go to the routes. */
public record AnchorCommitter(SinkCommitter anchor, Routing routing) implements SinkCommitter {
    @Override
    public Optional<Position> position() {
        return anchor.position();
    }

    @Override
    public String ensureDestination() {
        return anchor.ensureDestination();
    }

    @Override
    public SinkWriter.Factory writerFactory() {
        return routing;
    }

    @Override
    public OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged) {
        return anchor.commit(expected, next, staged);
    }

    @Override
    public void useBackground(Background background) {
        anchor.useBackground(background);
    }

    @Override
    public void discard(List<Staged> staged) {
        anchor.discard(staged);
    }

    @Override
    public void close() {
        anchor.close();
    }
}
