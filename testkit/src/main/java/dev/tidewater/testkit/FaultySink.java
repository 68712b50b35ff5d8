package dev.tidewater.testkit;

import dev.tidewater.Sink;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.TransactionalSink;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;

/** A sink that reports each {@link Step} to its faults. */
class FaultySink implements Sink {
    private static final long serialVersionUID = 1L;

    private final Sink sink;
    private final Faults faults;

    private FaultySink(Sink sink, Faults faults) {
        this.sink = sink;
        this.faults = faults;
    }

    static Sink around(Sink sink, Faults faults) {
        return sink instanceof TransactionalSink ? new Transactional(sink, faults) : new FaultySink(sink, faults);
    }

    @Override
    public SinkCommitter openCommitter(String pipeline, Schema input) {
        faults.reach(Step.OPEN_COMMITTER);
        Supplier<SinkCommitter> connect = () -> sink.openCommitter(pipeline, input);
        return new Committer(connect.get(), connect, faults);
    }

    @Override
    public boolean isOverwrite() {
        return sink.isOverwrite();
    }

    @Override
    public boolean allowsEmptyOverwrite() {
        return sink.allowsEmptyOverwrite();
    }

    @Override
    public String toString() {
        return sink.toString();
    }

    private static final class Transactional extends FaultySink implements TransactionalSink {
        private static final long serialVersionUID = 1L;

        Transactional(Sink sink, Faults faults) {
            super(sink, faults);
        }
    }

    private record Committer(SinkCommitter committer, Supplier<SinkCommitter> connect, Faults faults)
            implements SinkCommitter {
        @Override
        public Optional<Position> position() {
            faults.reach(Step.READ_POSITION);
            return committer.position();
        }

        @Override
        public String ensureDestination() {
            faults.reach(Step.ENSURE_DESTINATION);
            return committer.ensureDestination();
        }

        @Override
        public SinkWriter.Factory writerFactory() {
            return new Writers(committer.writerFactory(), faults);
        }

        @Override
        public OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged) {
            boolean claim = expected.isEmpty() || expected.get().generation() != next.generation();
            faults.reach(claim ? Step.BEFORE_CLAIM : Step.BEFORE_COMMIT);
            if (!claim) {
                faults.divertIfDelayed(() -> {
                    try (SinkCommitter late = connect.get()) {
                        late.ensureDestination();
                        late.commit(expected, next, staged);
                    }
                });
            }
            OptionalLong snapshot = committer.commit(expected, next, staged);
            faults.reach(claim ? Step.AFTER_CLAIM : Step.AFTER_COMMIT);
            return snapshot;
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

    private record Writers(SinkWriter.Factory writers, Faults faults) implements SinkWriter.Factory {
        @Override
        public SinkWriter open(LongSupplier memoryLimit) {
            faults.reach(Step.OPEN_WRITER);
            return FaultyWriter.around(writers.open(memoryLimit), faults);
        }
    }
}
