package dev.tidewater.testkit;

import dev.tidewater.Sink;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.TransientException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.Schema;

/** A sink whose commit has a flaw that real ones have had. */
record BrokenSink(Sink sink, Flaw flaw) implements Sink {
    enum Flaw {
        NO_COMPARE_AND_SET,
        ADDS_A_REPLAY_AGAIN,
        DELETES_WHAT_IT_REFUSES,
        REFUSES_EVERYTHING,
        FAILS_TO_CLOSE
    }

    @Override
    public SinkCommitter openCommitter(String pipeline, Schema input) {
        return new Committer(sink.openCommitter(pipeline, input), flaw);
    }

    private record Committer(SinkCommitter committer, Flaw flaw) implements SinkCommitter {
        @Override
        public OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged) {
            Optional<Position> stored = position();
            if (flaw == Flaw.REFUSES_EVERYTHING) {
                throw new PositionConflictException();
            }
            if (flaw == Flaw.ADDS_A_REPLAY_AGAIN && stored.equals(Optional.of(next)) && !staged.isEmpty()) {
                Position detour =
                        new Position(next.owner(), next.generation(), "again", next.destination(), next.source());
                committer.commit(stored, detour, List.of());
                return committer.commit(Optional.of(detour), next, staged);
            }
            try {
                return committer.commit(expected, next, staged);
            } catch (PositionConflictException e) {
                if (flaw == Flaw.NO_COMPARE_AND_SET) {
                    return committer.commit(position(), next, staged);
                }
                if (flaw == Flaw.DELETES_WHAT_IT_REFUSES) {
                    discard(staged);
                }
                throw e;
            }
        }

        @Override
        public Optional<Position> position() {
            return committer.position();
        }

        @Override
        public String ensureDestination() {
            return committer.ensureDestination();
        }

        @Override
        public SinkWriter.Factory writerFactory() {
            return committer.writerFactory();
        }

        @Override
        public void discard(List<Staged> staged) {
            committer.discard(staged);
        }

        @Override
        public void close() {
            committer.close();
            if (flaw == Flaw.FAILS_TO_CLOSE) {
                throw new TransientException("the connection was reset", null);
            }
        }
    }
}
