package dev.tidewater.internal.reject;

import dev.tidewater.Flow;
import dev.tidewater.Format;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.Learner;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Task;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** The dead letters of one pipeline in a table, decoded anew. Its splits and offsets are the table's. */
public final class Replay implements Source {
    private static final long serialVersionUID = 1L;

    private final Source table;
    private final String pipeline;
    private final Format given;
    // Kept, so that a format that learns its columns does so once, and every task has the same ones.
    private @Nullable Format settled;

    public Replay(Source table, String pipeline, Format format) {
        this.table = table;
        this.pipeline = pipeline;
        this.given = format;
    }

    @Override
    public Schema schema() {
        return format().schema();
    }

    @Override
    public SplitEnumerator openEnumerator() {
        return table.openEnumerator();
    }

    @Override
    public SplitReader openReader() {
        return new ReplayReader(table.openReader(), pipeline, format());
    }

    @Override
    public SourcePosition compact(SourcePosition position) {
        return table.compact(position);
    }

    @Override
    public String toString() {
        return "the dead letters of '" + pipeline + "' in " + table + " as " + given;
    }

    private synchronized Format format() {
        if (settled == null) {
            StoredLetter.requireColumns(table);
            settled = given.evolves() ? given.knowing(learn()) : given;
        }
        return settled;
    }

    private String learn() {
        Learner learner = given.learner("");
        Flow letters = Pipeline.named(pipeline).read(table);
        try (SplitEnumerator splits = table.openEnumerator();
                Task task = Task.handingOver(letters, batch -> teach(learner, batch))) {
            task.assign(splits.discover(Optional.empty()).backlog().stream()
                    .filter(range -> range.length() > 0)
                    .map(range -> new Assignment(range, range.to(), Map.of()))
                    .toList());
            while (!task.isDone()) {
                task.poll(Duration.ofMillis(100));
            }
        }
        if (given.knowing(learner.learned()).schema().columns().isEmpty()) {
            throw new PipelineException("none of " + this + " has a value to make a column of. Declare the columns.");
        }
        return learner.learned();
    }

    private void teach(Learner learner, Batch batch) {
        for (int row = 0; row < batch.size(); row++) {
            StoredLetter letter = new StoredLetter(batch, row);
            ByteBuffer value = letter.isOf(pipeline) ? letter.value() : null;
            if (value != null) {
                learner.observe(value.array(), value.arrayOffset() + value.position(), value.remaining(), letter);
            }
        }
    }
}
