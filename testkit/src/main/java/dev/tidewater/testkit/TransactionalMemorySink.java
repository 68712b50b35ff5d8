package dev.tidewater.testkit;

import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.TransactionalSink;
import dev.tidewater.spi.TransactionalWriter;
import dev.tidewater.testkit.internal.MemoryTable;
import dev.tidewater.testkit.internal.Shared;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;

/** A {@link MemorySink}'s destination, to which each task commits for itself. */
record TransactionalMemorySink(Shared<MemoryTable> table, int fullAtRows) implements TransactionalSink {
    @Override
    public SinkCommitter openCommitter(String pipeline, Schema input) {
        table.state().connections().incrementAndGet();
        return new Committer(this, pipeline);
    }

    @Override
    public String toString() {
        return "transactional memory sink";
    }

    private record Committer(TransactionalMemorySink sink, String pipeline) implements SinkCommitter {
        @Override
        public Optional<Position> position() {
            return sink.table.state().position(pipeline);
        }

        @Override
        public String ensureDestination() {
            return sink.table.state().ensureExists();
        }

        @Override
        public SinkWriter.Factory writerFactory() {
            TransactionalMemorySink target = sink;
            String name = pipeline;
            return memoryLimit -> new Writer(target, name);
        }

        // Every task's commit gives the position a new commit id, so a claim that is behind one is refused.
        @Override
        public OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged) {
            if (expected.isEmpty() || expected.get().generation() != next.generation()) {
                sink.table.state().commit(pipeline, expected, next, staged, false);
            } else if (!expected.get().source().equals(next.source())) {
                sink.table
                        .state()
                        .amend(pipeline, next.generation(), expected.get().source(), next.source(), List.of());
            }
            return OptionalLong.empty();
        }

        @Override
        public void discard(List<Staged> staged) {
            // Tasks stage nothing.
        }

        @Override
        public void close() {
            sink.table.state().connections().decrementAndGet();
        }
    }

    private static final class Writer extends MemoryWriter implements TransactionalWriter {
        private final String pipeline;
        private long generation;

        Writer(TransactionalMemorySink sink, String pipeline) {
            super(sink.table.state(), sink.fullAtRows);
            this.pipeline = pipeline;
        }

        @Override
        public Map<String, Long> take(long newGeneration, List<SplitRange> ranges) {
            generation = newGeneration;
            return table.take(pipeline, generation, ends(ranges).keySet(), this);
        }

        @Override
        public long commit(List<SplitRange> ranges, Map<String, String> sourceIdentity) {
            table.commitAsHolder(pipeline, generation, new SourcePosition(sourceIdentity, ends(ranges)), rows, this);
            long committed = bytes;
            clear();
            return committed;
        }

        private static Map<String, Long> ends(List<SplitRange> ranges) {
            return ranges.stream()
                    .collect(Collectors.toMap(range -> range.split().id(), SplitRange::to));
        }
    }
}
