package dev.tidewater.benchmarks.load;

import dev.tidewater.Sink;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.Background;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.TransientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.Schema;

/** An appending sink whose commits are timed, and whose writers fail when told to, with their files open. */
record WatchedSink(Sink sink, Probe probe) implements Sink {
    private static final AtomicBoolean FAULT_IS_DUE = new AtomicBoolean();

    /** Makes the run recover: it closes all its tasks, claims, and starts new ones. */
    static void failNextFlush() {
        FAULT_IS_DUE.set(true);
    }

    static void heal() {
        FAULT_IS_DUE.set(false);
    }

    @Override
    public SinkCommitter openCommitter(String pipeline, Schema input) {
        return new Committer(sink.openCommitter(pipeline, input), probe);
    }

    private record Committer(SinkCommitter committer, Probe probe) implements SinkCommitter {
        @Override
        public OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged) {
            Stopwatch watch = new Stopwatch();
            OptionalLong snapshot = committer.commit(expected, next, staged);
            double wall = watch.wallMillis();
            try {
                probe.note(Gauge.COMMIT_CPU, watch.cpuMillis());
                probe.note(Gauge.COMMIT_WALL, wall);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return snapshot;
        }

        @Override
        public SinkWriter.Factory writerFactory() {
            SinkWriter.Factory writers = committer.writerFactory();
            return memoryLimit -> new Writer(writers.open(memoryLimit));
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
        public void useBackground(Background background) {
            committer.useBackground(background);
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

    private record Writer(SinkWriter writer) implements SinkWriter {
        @Override
        public List<Staged> flush() {
            if (FAULT_IS_DUE.getAndSet(false)) {
                throw new TransientException("The soak asks for a recovery", null);
            }
            return writer.flush();
        }

        @Override
        public void write(Batch batch) {
            writer.write(batch);
        }

        @Override
        public boolean isFull() {
            return writer.isFull();
        }

        @Override
        public void close() {
            writer.close();
        }
    }
}
