package dev.tidewater.campaign;

import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.Sink;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.Schema;

/** Breaks a pipeline on purpose, from outside: one row is lost, one is changed, and a zombie's commits land. */
final class Sabotage {
    static final long LOST_ID = 7;
    static final long CHANGED_ID = 8;

    private Sabotage() {}

    static Pipeline of(Flow flow, Sink sink) {
        return flow.filter("id <> " + LOST_ID)
                .withColumn("serial", "CASE WHEN id = " + CHANGED_ID + " THEN serial + 1 ELSE serial END")
                .write(new Unfenced(sink));
    }

    private record Unfenced(Sink sink) implements Sink {
        @Override
        public SinkCommitter openCommitter(String pipeline, Schema input) {
            return new Committer(sink.openCommitter(pipeline, input));
        }
    }

    private record Committer(SinkCommitter committer) implements SinkCommitter {
        /** Expects whatever is stored, and so never learns that another run has taken over. */
        @Override
        public OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged) {
            while (true) {
                try {
                    return committer.commit(committer.position(), next, staged);
                } catch (PositionConflictException lostTheRace) {
                    // The other run committed between the two calls.
                }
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
        }
    }
}
