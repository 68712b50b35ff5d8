package dev.tidewater.iceberg;

import dev.tidewater.Sink;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Staged;
import dev.tidewater.value.Schemas;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.Schema;

/** Drives a sink as a coordinator and one task do. It has claimed the pipeline once it is made. */
final class Run implements AutoCloseable {
    static final Schema IDS = Schemas.parse("id long");
    static final long MEMORY = 64 << 20;

    final SinkCommitter committer;
    final String destination;
    private final Schema schema;
    private final String owner = UUID.randomUUID().toString();
    private long generation;
    private Optional<Position> position;

    Run(Sink sink) {
        this(sink, "events", IDS);
    }

    Run(Sink sink, String pipeline, Schema schema) {
        this.schema = schema;
        this.committer = sink.openCommitter(pipeline, schema);
        this.position = committer.position();
        this.generation = position.map(Position::generation).orElse(0L) + 1;
        this.destination = committer.ensureDestination();
        prepare(List.of(), 0).send();
    }

    /** Writes rows in one commit of a run of their own. */
    static void append(Sink sink, Schema schema, List<List<Object>> rows) {
        try (Run run = new Run(sink, "events", schema)) {
            run.commit(run.stage(Rows.batch(schema, rows)));
        }
    }

    /** The stored offset, which here counts the ids that were committed. */
    static Optional<Long> storedOffset(Sink sink) {
        try (SinkCommitter committer = sink.openCommitter("events", IDS)) {
            return committer.position().map(Run::offset);
        }
    }

    static Position position(String destination, long offset) {
        SourcePosition source = new SourcePosition(Map.of(), Map.of("events-0", offset));
        return new Position("run", 1, UUID.randomUUID().toString(), destination, source);
    }

    private static long offset(Position position) {
        return position.source().offsets().get("events-0");
    }

    /** Takes the next generation, as a recovery does. */
    void claimAgain() {
        generation++;
        prepare(List.of(), 0).send();
    }

    SinkWriter writer() {
        return committer.writerFactory().open(() -> MEMORY);
    }

    List<Staged> stage(Batch batch) {
        try (SinkWriter writer = writer()) {
            writer.write(batch);
            return writer.flush();
        }
    }

    Commit prepare(long... ids) {
        return prepare(
                stage(Rows.batch(schema, Arrays.stream(ids).mapToObj(Rows::row).toList())), ids.length);
    }

    long commit(long... ids) {
        return prepare(ids).send();
    }

    long commit(List<Staged> staged) {
        return prepare(staged, 1).send();
    }

    Commit prepare(List<Staged> staged, long advance) {
        long offset = position.map(Run::offset).orElse(0L) + advance;
        Position next = position(destination, offset);
        return new Commit(
                position, new Position(owner, generation, next.commitId(), destination, next.source()), staged);
    }

    @Override
    public void close() {
        committer.close();
    }

    /** One call of the committer, which can be made again. */
    final class Commit {
        final Optional<Position> expected;
        final Position next;
        final List<Staged> staged;

        Commit(Optional<Position> expected, Position next, List<Staged> staged) {
            this.expected = expected;
            this.next = next;
            this.staged = staged;
        }

        long send() {
            long snapshot = committer.commit(expected, next, staged).orElseThrow();
            position = Optional.of(next);
            return snapshot;
        }
    }
}
