package dev.tidewater.internal.replica;

import dev.tidewater.Sink;
import dev.tidewater.spi.LeaseStore;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.TransactionalSink;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** A lease in any sink: the position of a pipeline that reads nothing. */
public final class PositionLease implements LeaseStore {
    private static final String LEASE = "lease";

    private final Sink sink;
    private final String pipeline;
    private final SinkCommitter committer;

    public PositionLease(Sink sink, String pipeline) {
        this.sink = sink;
        this.pipeline = pipeline;
        committer = sink.openPositions(pipeline + "." + LEASE);
    }

    @Override
    public Optional<String> read() {
        return committer.position().map(stored -> stored.source().identity().get(LEASE));
    }

    @Override
    public void write(String text) {
        Optional<Position> stored = committer.position();
        if (stored.isEmpty() && !hasDestination()) {
            return;
        }
        // To an overwrite, a commit that is no claim means its rows; to a transactional sink, a claim is slow.
        int step = sink instanceof TransactionalSink ? 0 : 1;
        Position next = new Position(
                LEASE,
                stored.map(position -> position.generation() + step).orElse(1L),
                UUID.randomUUID().toString(),
                stored.map(Position::destination).orElseGet(committer::ensureDestination),
                new SourcePosition(Map.of(LEASE, text), Map.of()));
        committer.commit(stored, next, List.of());
    }

    @Override
    public void close() {
        committer.close();
    }

    private boolean hasDestination() {
        try (SinkCommitter positions = sink.openPositions(pipeline)) {
            return positions.position().isPresent();
        }
    }
}
