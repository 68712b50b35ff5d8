package dev.tidewater.internal.engine;

import dev.tidewater.Counter;
import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.TakenOverException;
import dev.tidewater.internal.side.Anchor;
import dev.tidewater.internal.side.OpenCommit;
import dev.tidewater.spi.Background;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.TransactionalSink;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.TaskResult;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BinaryOperator;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The coordinator's side towards the sink. Every change is a compare-and-set from one position to the next, so the
 * checks of owner, generation and offsets that are made here still hold when the commit lands.
 */
public final class Ledger implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

    private final Pipeline pipeline;
    private final String runId;
    private final Retries retries;
    private final SplitFinder splits;
    private final Map<Counter, Long> counts = new EnumMap<>(Counter.class);
    private final boolean evolves;
    private final Background background = new Background();
    private final @Nullable SideOutputs sides;
    private @Nullable Schema learned;
    private volatile boolean writersOutdated;
    private @Nullable SinkCommitter committer;
    private @Nullable Position lastStored;
    private long commits;
    private @Nullable Instant committedAt;
    private volatile RunResult progress = RunResult.NOTHING;

    public Ledger(Pipeline pipeline, String runId, Retries retries, SplitFinder splits) {
        this.splits = splits;
        this.pipeline = pipeline;
        this.runId = runId;
        this.retries = retries;
        evolves = Evolution.isNeeded(pipeline.flow());
        sides = SideOutputs.areNeeded(pipeline) ? new SideOutputs(pipeline, retries, background) : null;
    }

    /** Checks that the dead letters' destination can take them, if there is one. */
    public void checkSideOutputs() {
        if (sides != null) {
            sides.prepare(false);
        }
    }

    /** Checks the sink against a flow whose columns were learned. Until then, only positions can be read. */
    public void expect(Flow flow) {
        if (evolves && (learned == null || !learned.sameSchema(Evolution.output(flow)))) {
            close();
            learned = Evolution.output(flow);
            read();
        }
    }

    /** Whether the last commit found the destination altered. Any thread may ask. */
    public boolean areWritersOutdated() {
        return writersOutdated;
    }

    public Optional<Position> read() {
        return retries.call(() -> committer().position());
    }

    /** Where this run goes on from. An overwrite starts afresh, unless it is recovering. */
    public Optional<SourcePosition> resumePoint(Optional<Position> stored) {
        stored.map(Position::source).ifPresent(OperatorNotes::requireNotRenamed);
        return stored.filter(position -> !OperatorNotes.isForgotten(position.source()))
                .filter(position ->
                        !pipeline.sink().isOverwrite() || position.owner().equals(runId))
                .map(Position::source);
    }

    /**
     * Stores the generation after the given position, and returns the offsets to read from.
     *
     * @throws PositionConflictException if that is no longer the stored one
     */
    public SourcePosition claim(Optional<Position> stored, Discovery found, @Nullable String ownerSeen) {
        if (stored.isEmpty() && (lastStored != null || ownerSeen != null)) {
            // Claiming would create the destination anew, and apply the user's choice of start a second time.
            throw positionIsGone();
        }
        stored.filter(position -> !position.owner().equals(ownerSeen)).ifPresent(this::requireOurs);
        String destination = retries.call(() -> committer().ensureDestination());
        stored.ifPresent(position -> requireDestination(position, destination));
        SourcePosition start = Positions.withNewSplits(resumePoint(stored), found);
        if (sides != null) {
            sides.prepare(true);
            start = Anchor.withEpoch(start);
        }
        Position claimed = Positions.claimed(stored, compact(start), runId, destination);
        OptionalLong snapshot = store(stored, claimed, List.of());
        if (pipeline.sink() instanceof TransactionalSink) {
            // Tasks of the generation before could commit until the claim fenced them.
            claimed = read().orElseThrow(Ledger::positionIsGone);
            requireOurs(claimed);
            start = Positions.withOffsetsOf(claimed.source(), start);
        }
        publish(claimed, snapshot);
        LOG.info("Pipeline '{}' claimed generation {} as run {}", pipeline.name(), claimed.generation(), runId);
        return start;
    }

    /** As {@link #claim}, while there are no columns yet. */
    public SourcePosition claimStart(Optional<Position> stored, Discovery found, @Nullable String ownerSeen) {
        try {
            retries.call(() -> committer().ensureDestination());
        } catch (PipelineException e) {
            throw e.getCause() instanceof TransientException
                    ? e
                    : new PipelineException(
                            "no record has given columns yet, and without them its start cannot be stored, so a later"
                                    + " run could miss records. Create the destination first, or start at a time. "
                                    + e.getMessage(),
                            e);
        }
        return claim(stored, found, ownerSeen);
    }

    public Position lastStored() {
        if (lastStored == null) {
            throw new IllegalStateException("Nothing has been claimed yet");
        }
        return lastStored;
    }

    public SinkWriter.Factory writers() {
        writersOutdated = false;
        SinkWriter.Factory rows = retries.call(() -> committer().writerFactory());
        if (sides != null) {
            return sides.outputs(rows, lastStored());
        }
        return pipeline.skips().isEmpty() ? rows : new TaskOutputs(rows, null, null, pipeline.skips());
    }

    /** Returns false if a side table has been written by another generation, so that the run must claim again. */
    public boolean commit(List<TaskResult> results) {
        SourcePosition advanced = Positions.advanced(lastStored(), results);
        if (sides != null) {
            if (!commitSides(sides, results)) {
                discardOwn(results);
                return false;
            }
            advanced = Positions.advanced(lastStored(), results);
        }
        // Also without side tables: the run that left a commit open may have had some.
        Position next = Positions.next(lastStored(), withEventTime(compact(OpenCommit.closed(advanced)), results));
        // A transactional sink holds the tasks' progress already, and learns from it what was compacted.
        Position expected =
                pipeline.sink() instanceof TransactionalSink ? lastStored().withSource(advanced) : lastStored();
        OptionalLong snapshot;
        try {
            snapshot = store(Optional.of(expected), next, staged(results));
        } catch (PositionConflictException e) {
            // The files stay: an earlier try of this very commit may have landed just before the other one.
            throw explainConflict(results);
        }
        commits++;
        committedAt = Instant.now();
        writersOutdated = committer().areWritersOutdated() || (sides != null && sides.areWritersOutdated());
        results.forEach(result -> result.counts().forEach((counter, n) -> counts.merge(counter, n, Long::sum)));
        publish(next, snapshot);
        LOG.info("Pipeline '{}' committed: {}", pipeline.name(), progress);
        return true;
    }

    public void discard(List<TaskResult> results) {
        if (sides != null) {
            sides.discard(results);
        }
        discardOwn(results);
    }

    private boolean commitSides(SideOutputs outputs, List<TaskResult> results) {
        SourcePosition announced;
        try {
            outputs.checkRate(results);
            outputs.requireAsBefore(lastStored().source(), results);
            if (pipeline.sink().isOverwrite() && SideOutputs.areAmong(results) && wasMovedByHand()) {
                throw explainConflict(results);
            }
            announced = outputs.announced(lastStored().source(), results);
        } catch (PipelineException refused) {
            discard(results);
            throw refused;
        }
        // Also if the note is the same as before: storing it proves that this run still owns the position.
        if (SideOutputs.areAmong(results) && !pipeline.sink().isOverwrite()) {
            Position next = Positions.next(lastStored(), announced);
            try {
                publish(next, store(Optional.of(lastStored()), next, List.of()));
            } catch (PositionConflictException e) {
                discard(results);
                throw explainConflict(results);
            }
        }
        Position stored = lastStored();
        return outputs.commit(
                stored,
                results,
                () -> read().filter(found -> found.commitId().equals(stored.commitId()))
                        .isPresent());
    }

    // An overwrite announces nothing, so its dead letters would be stored with marks that no later run heeds.
    private boolean wasMovedByHand() {
        Anchor ours = new Anchor(pipeline.name(), lastStored());
        return read().map(Position::source)
                .filter(found -> OperatorNotes.isRenamed(found) || !ours.sharesMarksWith(found))
                .isPresent();
    }

    private void discardOwn(List<TaskResult> results) {
        List<Staged> staged = staged(results);
        if (!staged.isEmpty()) {
            try {
                committer().discard(staged);
            } catch (RuntimeException e) {
                LOG.warn("Pipeline '{}' left uncommitted output behind", pipeline.name(), e);
            }
        }
    }

    /** It outlasts {@link #close()}, so the coordinator closes it. */
    public Background background() {
        return background;
    }

    public RunResult progress() {
        return progress;
    }

    @Override
    public void close() {
        try (sides;
                SinkCommitter open = committer) {
            committer = null;
        }
    }

    // The same commit id on every try is what settles an unknown outcome: the sink finds it, or applies it once.
    private OptionalLong store(Optional<Position> expected, Position next, List<Staged> staged) {
        return retries.call(() -> committer().commit(expected, next, staged));
    }

    // It would cost a transactional sink a transaction of its own at every commit.
    private SourcePosition withEventTime(SourcePosition position, List<TaskResult> results) {
        if (pipeline.sink() instanceof TransactionalSink) {
            return position;
        }
        Map<String, Instant> lastTimes = new HashMap<>();
        results.forEach(result -> result.lastTimes()
                .forEach((split, time) -> lastTimes.merge(split, time, BinaryOperator.maxBy(Instant::compareTo))));
        return splits.eventTime().advanced(position, lastTimes);
    }

    private SourcePosition compact(SourcePosition position) {
        return pipeline.flow().source().compact(position);
    }

    private void publish(Position stored, OptionalLong snapshot) {
        lastStored = stored;
        progress = new RunResult(counts, commits, stored, snapshot, committedAt);
        splits.committed(stored.source());
    }

    private PipelineException explainConflict(List<TaskResult> results) {
        Position found = read().orElseThrow(Ledger::positionIsGone);
        if (found.generation() >= lastStored().generation()) {
            requireOurs(found);
        }
        // Each of these throws if it can name the split or the generation that differs.
        if (found.generation() <= lastStored().generation()) {
            Positions.requireSameOffsets(lastStored(), found);
        }
        Positions.advanced(found, results);
        return new PipelineException(
                "a commit was refused, because the stored position is not the one that this run left."
                        + Positions.REPAIR);
    }

    private static PipelineException positionIsGone() {
        return new PipelineException("the stored position is gone." + Positions.REPAIR);
    }

    private void requireOurs(Position stored) {
        if (!stored.owner().equals(runId)) {
            throw new TakenOverException(pipeline.name(), runId, stored.owner());
        }
    }

    private void requireDestination(Position stored, String destination) {
        if (!stored.destination().equals(destination)) {
            throw new PipelineException("the position in " + pipeline.sink() + " was written for destination "
                    + stored.destination() + ", and this is " + destination + ", so it was copied and may not match"
                    + " the rows. To start afresh, run the pipeline under a new name.");
        }
    }

    private static List<Staged> staged(List<TaskResult> results) {
        return results.stream()
                .flatMap(result -> result.staged().stream())
                .filter(output -> !SideOutputs.isOurs(output))
                .toList();
    }

    private SinkCommitter committer() {
        if (committer == null) {
            committer = open();
            committer.useBackground(background);
        }
        return committer;
    }

    private SinkCommitter open() {
        if (!evolves) {
            return pipeline.sink()
                    .openCommitter(pipeline.name(), pipeline.flow().schema());
        }
        return learned == null
                ? pipeline.sink().openPositions(pipeline.name())
                : pipeline.sink().evolving().openCommitter(pipeline.name(), learned);
    }
}
