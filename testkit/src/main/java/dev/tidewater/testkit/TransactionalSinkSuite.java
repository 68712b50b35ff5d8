package dev.tidewater.testkit;

import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidewater.Sink;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.TransactionalSink;
import dev.tidewater.spi.TransactionalWriter;
import dev.tidewater.spi.TransientException;
import dev.tidewater.testkit.internal.Batches;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * What every {@link TransactionalSink} must do. Extend it in a JUnit test class, and say how to make a sink and how to
 * read what it holds. The rows have one column, a required string named {@code word}.
 *
 * @param <S> the class of the sink
 */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
public abstract class TransactionalSinkSuite<S extends TransactionalSink> {
    private static final Schema SCHEMA = new Schema(required(1, "word", Types.StringType.get()));
    private static final String PIPELINE = "suite";
    private static final SourcePosition START = new SourcePosition(Map.of("id", "\"x\""), Map.of("a", 0L, "b", 0L));
    private static final long MEMORY_LIMIT = 64L << 20;

    /** Returns a sink to a destination of its own, which does not exist yet. */
    protected abstract S newSink();

    /** Whether the sink's destination exists. */
    protected abstract boolean exists(S sink);

    /** The committed words, in any order. They may appear a moment after their commit has returned. */
    protected abstract List<String> read(S sink);

    /** The passwords and tokens that the sinks are given, and must not print. */
    protected List<String> secrets() {
        return List.of();
    }

    @Test
    protected final void printsALineForThePlanAndCreatesNothingUntilItIsAsked() {
        S sink = newSink();
        Descriptions.assertFitForAPlan(sink, secrets());
        try (SinkCommitter committer = sink.openCommitter(PIPELINE, SCHEMA)) {
            assertThat(committer.position()).isEmpty();
            assertThat(exists(sink)).as("exists before it was asked for").isFalse();

            assertThat(committer.ensureDestination()).isEqualTo(committer.ensureDestination());
            assertThat(exists(sink)).as("exists when it was asked for").isTrue();
        }
    }

    @Test
    protected final void rowsAndOffsetsAreStoredTogetherOrNotAtAll() {
        S sink = newSink();
        try (Run run = new Run(sink, PIPELINE)) {
            Position claim = run.claim();
            assertThat(claim.source()).isEqualTo(START);
            try (TransactionalWriter writer = run.take(claim, "a", "new")) {
                writer.write(batch("a", "one", "two"));
                assertThat(read(sink)).as("the words before their commit").isEmpty();
                writer.commit(List.of(range("a", 0, 2)), Map.of());
                writer.commit(List.of(range("new", 5, 9)), Map.of("more", "y"));
                writer.write(batch("a", "abandoned"));
            }

            assertThat(run.claim().source())
                    .isEqualTo(new SourcePosition(
                            Map.of("id", "\"x\"", "more", "y"), Map.of("a", 2L, "b", 0L, "new", 9L)));
            assertHolds(sink, "one", "two");
        }
    }

    @Test
    protected final void aClaimFencesEveryOlderTaskAndSeesWhatTheyCommittedMeanwhile() {
        S sink = newSink();
        try (Run old = new Run(sink, PIPELINE);
                Run owner = new Run(sink, PIPELINE)) {
            Position first = old.claim();
            try (TransactionalWriter quick = old.take(first, "a");
                    TransactionalWriter zombie = old.take(first, "b")) {
                zombie.write(batch("b", "late"));
                Optional<Position> seen = owner.committer.position();
                commit(quick, "a", 0, "in time");

                Position second = owner.claimFrom(seen).orElseGet(owner::claim);

                assertThat(second.source().offsets()).isEqualTo(Map.of("a", 1L, "b", 0L));
                try (TransactionalWriter heir = owner.take(second, "b")) {
                    assertFenced(() -> zombie.commit(List.of(range("b", 0, 1)), Map.of()));
                    assertFenced(() -> commit(quick, "a", 1, "too late"));
                    assertThatThrownBy(() -> old.take(first, "b")).isInstanceOf(PositionConflictException.class);
                    commit(heir, "b", 0, "heir");
                }
                assertFenced(() -> zombie.commit(List.of(range("b", 0, 1)), Map.of()));
            }
            assertHolds(sink, "in time", "heir");
        }
    }

    @Test
    protected final void aClaimThatWasPlannedWithoutASplitThatHasSinceBeenBegunIsRefused() {
        S sink = newSink();
        try (Run old = new Run(sink, PIPELINE);
                Run owner = new Run(sink, PIPELINE)) {
            Position seen = old.claim();
            try (TransactionalWriter writer = old.take(seen, "up to 7")) {
                commit(writer, "up to 7", 0, "word");
            }
            Position planned = next(seen, 1, new SourcePosition(START.identity(), Map.of("up to 9", 0L)));

            assertThatThrownBy(() -> owner.commit(Optional.of(seen), planned))
                    .isInstanceOf(PositionConflictException.class);

            assertThat(owner.claim().source().offsets()).isEqualTo(Map.of("a", 0L, "b", 0L, "up to 7", 1L));
        }
    }

    @Test
    protected final void aRetriedTaskFencesItsEarlierTryAndNoOtherAndGoesOnFromWhatIsStored() {
        S sink = newSink();
        try (Run run = new Run(sink, PIPELINE)) {
            Position claim = run.claim();
            try (TransactionalWriter earlier = run.take(claim, "a");
                    TransactionalWriter neighbour = run.take(claim, "b");
                    TransactionalWriter retry = run.openWriter()) {
                earlier.take(claim.generation(), List.of(range("c", 0, SplitRange.ENDLESS)));
                commit(earlier, "a", 0, "first");
                earlier.write(batch("a", "second"));
                neighbour.write(batch("b", "neighbour"));

                assertThat(retry.take(claim.generation(), List.of(range("a", 0, SplitRange.ENDLESS))))
                        .containsEntry("a", 1L);

                assertFenced(() -> earlier.commit(List.of(range("a", 1, 2)), Map.of()));
                commit(retry, "a", 1, "second");
                neighbour.commit(List.of(range("b", 0, 1)), Map.of());
            }
            assertHolds(sink, "first", "second", "neighbour");
        }
    }

    @Test
    protected final void tasksThatStartTogetherDoNotFenceEachOther() {
        S sink = newSink();
        try (Run run = new Run(sink, PIPELINE)) {
            Position claim = run.claim();
            List<String> words = Commits.race(together -> {
                String word = UUID.randomUUID().toString();
                together.run();
                try (TransactionalWriter writer = run.take(claim, word)) {
                    together.run();
                    commit(writer, word, 0, word);
                }
                return word;
            });
            assertHolds(sink, words.toArray(String[]::new));
        }
    }

    @Test
    protected final void ofRacingClaimsFromOnePositionExactlyOneWins() {
        S sink = newSink();
        try (Run run = new Run(sink, PIPELINE)) {
            Optional<Position> from = Optional.of(run.claim());
            List<Optional<Position>> outcomes = Commits.race(together -> {
                try (Run racer = new Run(sink, PIPELINE)) {
                    together.run();
                    return racer.claimFrom(from);
                }
            });

            assertThat(outcomes)
                    .filteredOn(Optional::isPresent)
                    .as("the claims that succeeded")
                    .containsExactly(run.committer.position());
        }
    }

    @Test
    protected final void aReplayedClaimSucceedsAndAnOvertakenOneIsRefused() {
        S sink = newSink();
        try (Run run = new Run(sink, PIPELINE);
                Run neighbour = new Run(sink, PIPELINE + ".Other one's")) {
            Position first = run.claim();
            run.commit(Optional.empty(), first);
            assertThat(neighbour.committer.position()).isEmpty();
            neighbour.claim();
            assertThat(run.committer.position()).contains(first);

            Position second = run.claim();

            assertThatThrownBy(() -> run.commit(Optional.empty(), first)).isInstanceOf(PositionConflictException.class);
            assertThat(run.committer.position()).contains(second);
        }
    }

    @Test
    protected final void bookkeepingForgetsCompactedSplitsAndNeverMovesAnOffsetBack() {
        S sink = newSink();
        try (Run run = new Run(sink, PIPELINE);
                Run next = new Run(sink, PIPELINE)) {
            Position claim = run.claim();
            try (TransactionalWriter writer = run.take(claim, "a", "b")) {
                commit(writer, "a", 0, "finished");
                commit(writer, "b", 0, "reported");
                commit(writer, "b", 1, "not yet reported");
            }
            Position reported = claim.withSource(new SourcePosition(START.identity(), Map.of("a", 1L, "b", 1L)));
            Position folded = next(claim, 0, new SourcePosition(Map.of("done", "a"), Map.of("b", 1L)));

            run.commit(Optional.of(reported), folded);

            Position second = next.claim();
            assertThat(second.source()).isEqualTo(new SourcePosition(Map.of("done", "a"), Map.of("b", 2L)));
            assertThatThrownBy(() -> run.commit(Optional.of(folded), next(folded, 0, START)))
                    .as("bookkeeping for an older generation")
                    .isInstanceOf(PositionConflictException.class);
            assertThat(run.committer.position()).contains(second);
        }
    }

    private void assertHolds(S sink, String... words) {
        Eventually.until("the sink has " + List.of(words), () -> read(sink).size() >= words.length);
        assertThat(read(sink)).containsExactlyInAnyOrder(words);
    }

    /** A write may be the first to learn of the fence, and only {@code take} and {@code commit} report conflicts. */
    private static void assertFenced(Runnable work) {
        assertThat(catchThrowable(work::run))
                .as("the outcome of a fenced writer's commit")
                .isInstanceOfAny(PositionConflictException.class, TransientException.class);
    }

    private static void commit(TransactionalWriter writer, String split, long offset, String word) {
        writer.write(batch(split, word));
        writer.commit(List.of(range(split, offset, offset + 1)), Map.of());
    }

    private static Position next(Position from, int generations, SourcePosition source) {
        String id = UUID.randomUUID().toString();
        return new Position(from.owner(), from.generation() + generations, id, from.destination(), source);
    }

    private static SplitRange range(String split, long from, long to) {
        return new SplitRange(() -> split, from, to);
    }

    private static Batch batch(String split, String... words) {
        return Batches.of(
                SCHEMA, Stream.of(words).map(word -> Row.of(split, 0, word)).toList());
    }

    /** A coordinator and its tasks. Whatever passes between processes is serialized on the way. */
    private static final class Run implements AutoCloseable {
        final SinkCommitter committer;
        private final Position nothing;
        private final SinkWriter.Factory writers;

        Run(Sink sink, String pipeline) {
            committer = Descriptions.copy(sink).openCommitter(pipeline, SCHEMA);
            nothing = new Position("owner", 0, "", committer.ensureDestination(), START);
            writers = committer.writerFactory();
        }

        Position claim() {
            return claimFrom(committer.position()).orElseThrow();
        }

        /** Returns the position as it is after the claim, or nothing if that was refused. */
        Optional<Position> claimFrom(Optional<Position> expected) {
            Position from = expected.orElse(nothing);
            try {
                commit(expected, next(from, 1, from.source()));
                return committer.position();
            } catch (PositionConflictException e) {
                return Optional.empty();
            }
        }

        void commit(Optional<Position> expected, Position next) {
            Commits.settle(committer, expected, next, List.of());
        }

        TransactionalWriter openWriter() {
            return (TransactionalWriter) Descriptions.copy(writers).open(() -> MEMORY_LIMIT);
        }

        TransactionalWriter take(Position claim, String... splits) {
            TransactionalWriter writer = openWriter();
            try {
                writer.take(
                        claim.generation(),
                        Stream.of(splits)
                                .map(split -> range(split, 0, SplitRange.ENDLESS))
                                .toList());
                return writer;
            } catch (RuntimeException e) {
                writer.close();
                throw e;
            }
        }

        @Override
        public void close() {
            committer.close();
        }
    }
}
