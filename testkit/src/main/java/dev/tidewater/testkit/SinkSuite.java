package dev.tidewater.testkit;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.Sink;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Staged;
import dev.tidewater.testkit.internal.Batches;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * What every {@link Sink} must do. Extend it in a JUnit test class, and say how to make a sink and how to read what it
 * holds. The rows have one column, a required string named {@code word}.
 *
 * @param <S> the class of the sink
 */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
public abstract class SinkSuite<S extends Sink> {
    private static final Schema SCHEMA = new Schema(required(1, "word", Types.StringType.get()));
    private static final String PIPELINE = "suite";
    private static final long MEMORY_LIMIT = 64L << 20;

    /** Returns a sink to a destination of its own, which does not exist yet. */
    protected abstract S newSink();

    /** Whether the sink's destination exists. */
    protected abstract boolean exists(S sink);

    /** The words that a reader of the destination sees now, in any order. Read the data, and not only its metadata. */
    protected abstract List<String> read(S sink);

    /** Makes the sink's writers fail, such as by taking their storage away, and returns what repairs that. */
    protected abstract Runnable breakWriters(S sink);

    /** Whether a null word is a bad record to the sink. If not, as by default, it must store it as null. */
    protected boolean refusesNull() {
        return false;
    }

    /** The passwords and tokens that the sinks are given, and must not print. */
    protected List<String> secrets() {
        return List.of();
    }

    @Test
    protected final void printsALineForThePlanWithoutSecrets() {
        Descriptions.assertFitForAPlan(newSink(), secrets());
    }

    @Test
    protected final void theDestinationIsCreatedOnlyWhenAskedAndKeepsItsIdentity() {
        S sink = newSink();
        try (SinkCommitter committer = sink.openCommitter(PIPELINE, SCHEMA)) {
            assertThat(committer.position()).isEmpty();
            assertThat(exists(sink)).as("exists before it was asked for").isFalse();
        }
        try (Run first = new Run(sink, PIPELINE);
                Run second = new Run(sink, PIPELINE);
                Run elsewhere = new Run(newSink(), PIPELINE)) {
            assertThat(exists(sink)).as("exists when it was asked for").isTrue();
            assertThat(first.destination).isEqualTo(second.destination).isNotEqualTo(elsewhere.destination);
        }
    }

    @Test
    protected final void aCommitWithoutFilesStoresItsPositionForAllToRead() {
        S sink = newSink();
        try (Run run = new Run(sink, PIPELINE);
                Run other = new Run(sink, PIPELINE)) {
            assertThat(other.committer.position()).isEmpty();
            Position claim = run.commitAfter(null, List.of());
            assertThat(other.committer.position()).contains(claim);

            Position moved = run.commitAfter(claim, run.stage());
            assertThat(other.committer.position()).contains(moved);
            assertThat(read(sink)).isEmpty();
        }
    }

    @Test
    protected final void rowsAreInvisibleUntilTheirCommit() {
        S sink = newSink();
        try (Run run = new Run(sink, PIPELINE);
                SinkWriter writer = run.openWriter()) {
            Position claim = run.commitAfter(null, List.of());
            List<Staged> first = new ArrayList<>(run.stage("other"));
            writer.write(batch("a", "b"));
            first.addAll(writer.flush());
            writer.write(batch("c"));
            List<Staged> second = writer.flush();
            assertThat(read(sink)).isEmpty();

            Position position = run.commitAfter(claim, first);
            assertThat(read(sink)).containsExactlyInAnyOrder("other", "a", "b");

            run.commitAfter(position, second);
            assertThat(read(sink)).containsExactlyInAnyOrder("other", "a", "b", "c");
        }
    }

    @Test
    protected final void aCommitThatExpectsAnotherPositionIsRefused() {
        S sink = newSink();
        try (Run fenced = new Run(sink, PIPELINE);
                Run owner = new Run(sink, PIPELINE)) {
            assertRefused(() -> fenced.commitAfter(fenced.newPosition(), List.of()));
            Position old = fenced.commitAfter(null, List.of());
            List<Staged> late = fenced.stage("late");
            Position current = owner.commitAfter(old, owner.stage("kept"));

            assertRefused(() -> fenced.commitAfter(old, late));
            assertRefused(() -> fenced.commitAfter(null, List.of()));

            assertThat(fenced.committer.position()).contains(current);
            assertThat(read(sink)).containsExactly("kept");
        }
    }

    @Test
    protected final void ofRacingCommitsFromOnePositionExactlyOneLands() {
        S sink = newSink();
        try (Run run = new Run(sink, PIPELINE)) {
            Position claim = run.commitAfter(null, List.of());

            List<String> winners = Commits.race(lineUp -> race(sink, claim, lineUp)).stream()
                    .flatMap(Optional::stream)
                    .toList();

            assertThat(winners).as("the commits that succeeded").hasSize(1);
            assertThat(read(sink)).isEqualTo(winners);
        }
    }

    @Test
    protected final void aReplayedCommitAddsNothing() {
        S sink = newSink();
        try (Run run = new Run(sink, PIPELINE);
                Run reconnected = new Run(sink, PIPELINE);
                Run neighbour = new Run(sink, "neighbour")) {
            Position claim = run.commitAfter(null, List.of());
            List<Staged> staged = run.stage("once");
            Position next = run.newPosition();
            OptionalLong snapshot = run.commit(claim, next, staged);

            assertThat(run.commit(claim, next, staged))
                    .as("the replay's snapshot")
                    .isEqualTo(snapshot);
            neighbour.commitAfter(null, List.of());
            reconnected.commit(claim, next, staged);

            assertThat(read(sink)).containsExactly("once");
            assertThat(run.committer.position()).contains(next);
        }
    }

    @Test
    protected final void aReplayThatWasOvertakenIsRefusedAndDeletesNothing() {
        S sink = newSink();
        try (Run run = new Run(sink, PIPELINE)) {
            Position claim = run.commitAfter(null, List.of());
            List<Staged> staged = run.stage("first");
            Position first = run.commitAfter(claim, staged);
            run.commitAfter(first, run.stage("second"));

            assertRefused(() -> run.commit(claim, first, staged));

            assertThat(read(sink)).containsExactlyInAnyOrder("first", "second");
        }
    }

    @Test
    protected final void pipelinesKeepTheirPositionsApart() {
        S sink = newSink();
        try (Run one = new Run(sink, PIPELINE);
                Run other = new Run(sink, PIPELINE + ".Other one's")) {
            Position claim = one.commitAfter(null, List.of());
            assertThat(other.committer.position()).isEmpty();
            Position others = other.commitAfter(null, other.stage("other"));
            Position ones = one.commitAfter(claim, one.stage("one"));

            assertThat(one.committer.position()).contains(ones);
            assertThat(other.committer.position()).contains(others);
            assertThat(read(sink)).containsExactlyInAnyOrder("one", "other");
        }
    }

    @Test
    protected final void discardingAndClosingDeleteOnlyWhatWasGivenUp() {
        S sink = newSink();
        try (Run run = new Run(sink, PIPELINE)) {
            List<Staged> flushed;
            try (SinkWriter writer = run.openWriter()) {
                writer.write(batch("flushed"));
                flushed = writer.flush();
                writer.write(batch("dropped"));
            }
            run.committer.discard(run.stage("discarded"));

            run.commitAfter(null, flushed);

            assertThat(read(sink)).containsExactly("flushed");
        }
    }

    @Test
    protected final void aWriterThatHasFailedStaysFailed() {
        S sink = newSink();
        try (Run run = new Run(sink, PIPELINE);
                SinkWriter writer = run.openWriter()) {
            Runnable repair = breakWriters(sink);
            assertThatThrownBy(() -> {
                        writer.write(batch("lost"));
                        writer.flush();
                    })
                    .as("a fault in I/O")
                    .isInstanceOf(PipelineException.class)
                    .isNotInstanceOf(BadRecordException.class);

            repair.run();

            assertThatThrownBy(writer::flush).as("a flush after the failure").isInstanceOf(RuntimeException.class);
            assertThatThrownBy(() -> writer.write(batch("more")))
                    .as("a write after the failure")
                    .isInstanceOf(RuntimeException.class);
            run.commitAfter(null, run.stage("new"));
            assertThat(read(sink)).containsExactly("new");
        }
    }

    @Test
    protected final void aWriterStoresANullOrTakesNothingOfItsBatchAndGoesOn() {
        S sink = newSink();
        List<@Nullable String> expected = new ArrayList<>();
        try (Run run = new Run(sink, PIPELINE);
                SinkWriter writer = run.openWriter()) {
            for (String word : List.of("before", "after")) {
                if (refusesNull()) {
                    assertThatThrownBy(() -> writer.write(batch("first", null, "last")))
                            .isInstanceOfSatisfying(
                                    BadRecordException.class,
                                    error -> assertThat(error.offset()).hasValue(1));
                } else {
                    writer.write(batch("first", null, "last"));
                    Collections.addAll(expected, "first", null, "last");
                }
                writer.write(batch(word));
                expected.add(word);
            }
            run.commitAfter(null, writer.flush());
        }
        assertThat(read(sink)).containsExactlyInAnyOrderElementsOf(expected);
    }

    /** Returns the word that it committed, or nothing if that was refused. */
    private static Optional<String> race(Sink sink, Position from, Runnable lineUp) {
        String word = UUID.randomUUID().toString();
        try (Run run = new Run(sink, PIPELINE)) {
            List<Staged> staged = run.stage(word);
            lineUp.run();
            run.commitAfter(from, staged);
            return Optional.of(word);
        } catch (PositionConflictException e) {
            return Optional.empty();
        }
    }

    private static void assertRefused(Runnable commit) {
        assertThat(catchThrowable(commit::run))
                .as("the outcome of a commit from a position that is not the stored one")
                .isInstanceOf(PositionConflictException.class);
    }

    private static Batch batch(@Nullable String... words) {
        return Batches.of(
                SCHEMA,
                IntStream.range(0, words.length)
                        .mapToObj(i -> Row.of("split", i, words[i]))
                        .toList());
    }

    /** A coordinator and its tasks. Whatever passes between processes is serialized on the way. */
    private static final class Run implements AutoCloseable {
        final SinkCommitter committer;
        final String destination;
        private final SinkWriter.Factory writers;

        Run(Sink sink, String pipeline) {
            committer = Descriptions.copy(sink).openCommitter(pipeline, SCHEMA);
            destination = committer.ensureDestination();
            writers = committer.writerFactory();
        }

        SinkWriter openWriter() {
            return Descriptions.copy(writers).open(() -> MEMORY_LIMIT);
        }

        List<Staged> stage(String... words) {
            try (SinkWriter writer = openWriter()) {
                if (words.length > 0) {
                    writer.write(batch(words));
                }
                return writer.flush();
            }
        }

        /** A position that differs in its commit id alone, which is all that a sink may compare. */
        Position newPosition() {
            SourcePosition source = new SourcePosition(Map.of("part", "\"id\""), Map.of("split", Long.MAX_VALUE - 1));
            return new Position("owner", 1, UUID.randomUUID().toString(), destination, source);
        }

        Position commitAfter(@Nullable Position expected, List<Staged> staged) {
            Position next = newPosition();
            commit(expected, next, staged);
            return next;
        }

        OptionalLong commit(@Nullable Position expected, Position next, List<Staged> staged) {
            List<Staged> received = staged.stream().map(Descriptions::copy).toList();
            return Commits.settle(committer, Optional.ofNullable(expected), next, received);
        }

        @Override
        public void close() {
            committer.close();
        }
    }
}
