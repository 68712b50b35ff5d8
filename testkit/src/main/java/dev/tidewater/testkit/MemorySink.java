package dev.tidewater.testkit;

import dev.tidewater.Sink;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.TransactionalSink;
import dev.tidewater.testkit.internal.MemoryTable;
import dev.tidewater.testkit.internal.Shared;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.Schema;

/**
 * A sink in this JVM's memory that stores rows and position in one compare-and-set, as a real one must. It is a
 * serializable handle: every copy sees the same rows, so it also works on a local Spark or a Flink mini-cluster. It
 * takes rows of any schema. Thread-safe.
 */
public final class MemorySink implements Sink {
    private static final long serialVersionUID = 1L;

    private final Shared<MemoryTable> table;
    private final int fullAtRows;
    private final boolean overwrite;
    private final boolean allowsEmpty;

    /**
     * One change of a position, with the rows that it added. A claim is a commit without rows.
     *
     * @param replaces whether those took the place of all earlier rows
     */
    public record Commit(long snapshotId, String pipeline, Position position, List<Row> rows, boolean replaces) {}

    private MemorySink(Shared<MemoryTable> table, int fullAtRows, boolean overwrite, boolean allowsEmpty) {
        this.table = table;
        this.fullAtRows = fullAtRows;
        this.overwrite = overwrite;
        this.allowsEmpty = allowsEmpty;
    }

    /** A new sink whose destination does not exist yet, and whose writers are never full. */
    public static MemorySink create() {
        return new MemorySink(Shared.of(new MemoryTable()), Integer.MAX_VALUE, false, false);
    }

    /** A handle to the same destination, whose writers ask for a commit once they hold this many rows. */
    public MemorySink fullAt(int rows) {
        if (rows < 1) {
            throw new IllegalArgumentException("A writer must hold at least 1 row: " + rows);
        }
        return new MemorySink(table, rows, overwrite, allowsEmpty);
    }

    /** A handle to the same destination, whose rows each run replaces. */
    public MemorySink overwrite() {
        return new MemorySink(table, fullAtRows, true, allowsEmpty);
    }

    /** A handle to the same destination, which an overwrite may leave with no rows. */
    public MemorySink allowEmpty() {
        return new MemorySink(table, fullAtRows, overwrite, true);
    }

    /** A handle to the same destination, to which each task commits for itself, as to Kafka. */
    public TransactionalSink transactional() {
        return new TransactionalMemorySink(table, fullAtRows);
    }

    /** Whether a pipeline has created the destination. */
    public boolean exists() {
        return table.state().exists();
    }

    /** The committed rows that no overwrite has replaced, in the order of their commits. */
    public List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        for (Commit commit : commits()) {
            if (commit.replaces()) {
                rows.clear();
            }
            rows.addAll(commit.rows());
        }
        return List.copyOf(rows);
    }

    /** Every commit of every pipeline, claims included, oldest first. */
    public List<Commit> commits() {
        return table.state().commits();
    }

    /** The position stored for a pipeline. */
    public Optional<Position> position(String pipeline) {
        return table.state().position(pipeline);
    }

    /** The next offset of each split, as stored for a pipeline; empty if it has no position. */
    public Map<String, Long> offsets(String pipeline) {
        return position(pipeline).map(position -> position.source().offsets()).orElse(Map.of());
    }

    /** Rows that were flushed, and neither committed nor discarded: in a real sink, orphan files. */
    public List<Row> unsettledRows() {
        return table.state().unsettledRows();
    }

    /** How many committers and writers are open. */
    public int openConnections() {
        return table.state().connections().get();
    }

    /** Undoes every later commit, rows and positions alike, as an operator's rollback does. */
    public void rollBackTo(Commit commit) {
        table.state().rollBackTo(commit.snapshotId());
    }

    /** Deletes the destination. If it is created again, it has another identity. */
    public void drop() {
        table.state().drop();
    }

    @Override
    public SinkCommitter openCommitter(String pipeline, Schema input) {
        table.state().connections().incrementAndGet();
        return new Committer(pipeline);
    }

    @Override
    public boolean isOverwrite() {
        return overwrite;
    }

    @Override
    public boolean allowsEmptyOverwrite() {
        return allowsEmpty;
    }

    @Override
    public String toString() {
        return "memory sink";
    }

    private final class Committer implements SinkCommitter {
        private final String pipeline;

        Committer(String pipeline) {
            this.pipeline = pipeline;
        }

        @Override
        public Optional<Position> position() {
            return table.state().position(pipeline);
        }

        @Override
        public String ensureDestination() {
            return table.state().ensureExists();
        }

        @Override
        public SinkWriter.Factory writerFactory() {
            MemorySink sink = MemorySink.this;
            return memoryLimit -> new Writer(sink);
        }

        @Override
        public OptionalLong commit(Optional<Position> expected, Position next, List<Staged> staged) {
            boolean isClaim = expected.isEmpty() || expected.get().generation() != next.generation();
            return OptionalLong.of(table.state().commit(pipeline, expected, next, staged, overwrite && !isClaim));
        }

        @Override
        public void discard(List<Staged> staged) {
            table.state().discard(staged);
        }

        @Override
        public void close() {
            table.state().connections().decrementAndGet();
        }
    }

    private static final class Writer extends MemoryWriter {
        Writer(MemorySink sink) {
            super(sink.table.state(), sink.fullAtRows);
        }

        @Override
        public List<Staged> flush() {
            List<Staged> staged = rows.isEmpty() ? List.of() : List.of(table.stage(rows, bytes));
            clear();
            return staged;
        }
    }
}
