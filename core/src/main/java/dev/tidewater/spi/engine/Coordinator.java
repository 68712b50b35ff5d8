package dev.tidewater.spi.engine;

import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.internal.engine.Evolution;
import dev.tidewater.internal.engine.HandOverWriter;
import dev.tidewater.internal.engine.Ledger;
import dev.tidewater.internal.engine.Overwrite;
import dev.tidewater.internal.engine.Repetition;
import dev.tidewater.internal.engine.Retries;
import dev.tidewater.internal.engine.Serialization;
import dev.tidewater.internal.engine.SplitFinder;
import dev.tidewater.spi.Background;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.EvolvingSource;
import dev.tidewater.spi.OutgrownSchemaException;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The exactly-once protocol of one run. An engine submits the pipeline, {@linkplain #claim() claims} at the start and
 * at every recovery, gives the claim's work to {@link Task}s, and {@linkplain #commit commits} their results. It keeps
 * no position of its own: the sink is the only authority.
 *
 * <p>Calls block, and ride out outages with back-off. One thread at a time makes them, except where a method says
 * otherwise.
 */
public final class Coordinator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Coordinator.class);
    // Someone is waiting for a start to return, and has no job to close yet.
    private static final Duration SUBMIT_RETRY_LIMIT = Duration.ofSeconds(5);
    private static final Duration FIRST_CLAIM_RETRY_LIMIT = Duration.ofMinutes(1);

    private final Retries retries;
    private final SplitFinder splits;
    private final Ledger ledger;
    private final Submission submission;
    private final Overwrite overwrite;
    private final Evolution evolution;
    private final Unfinished unfinished = new Unfinished();
    private final Repetition repetition = new Repetition();
    private boolean bounded;
    private @Nullable Map<String, Long> ends;
    private @Nullable Survey unusedSurvey;
    // A side table has refused a commit. No later result of this generation can continue the position.
    private volatile boolean overtaken;
    // While no record has had a value to make a column of, no task runs. This is where the wait began.
    private volatile @Nullable SourcePosition waitingFrom;

    private Coordinator(Pipeline pipeline, boolean whatIsThereNow) {
        Serialization.check(pipeline);
        if (!Evolution.isNeeded(pipeline.flow())) {
            pipeline.flow().schema();
        }
        String runId = UUID.randomUUID().toString();
        retries = new Retries(pipeline.name(), SUBMIT_RETRY_LIMIT);
        splits = new SplitFinder(pipeline, retries);
        overwrite = new Overwrite(pipeline);
        evolution = new Evolution(pipeline, retries);
        ledger = new Ledger(pipeline, runId, retries, splits);
        try {
            splits.connectInBackground();
            Optional<Position> stored = ledger.read();
            ledger.checkSideOutputs();
            Survey survey = survey(ledger.resumePoint(stored));
            Fitness.require(pipeline, whatIsThereNow, survey.found());
            if (isEmptyOverwrite(pipeline, survey)) {
                overwrite.requireRows();
            }
            evolution.plan(survey, false, null).ifPresent(plan -> ledger.expect(plan.flow()));
            boolean frozen = whatIsThereNow || pipeline.sink().isOverwrite();
            submission =
                    new Submission(pipeline, runId, stored.map(Position::owner).orElse(null), frozen ? survey : null);
            unusedSurvey = survey;
            ends = submission.ends();
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
        retries.limit(FIRST_CLAIM_RETRY_LIMIT);
        retries.lowerLimit(submission.retryLimit());
    }

    private Coordinator(Submission submission) {
        this.submission = submission;
        retries = new Retries(submission.pipeline().name(), submission.retryLimit());
        splits = new SplitFinder(submission.pipeline(), retries);
        overwrite = new Overwrite(submission.pipeline());
        evolution = new Evolution(submission.pipeline(), retries);
        unusedSurvey = submission.frozen();
        ends = submission.ends();
        ledger = new Ledger(submission.pipeline(), submission.runId(), retries, splits);
    }

    /**
     * Checks all that can be checked before data moves, and fixes the run's id and the owner that it may take over
     * from. It changes nothing in the destination.
     *
     * @param whatIsThereNow true to freeze the end of every split, as {@link dev.tidewater.Engine#run} does
     */
    public static Coordinator submit(Pipeline pipeline, boolean whatIsThereNow) {
        return new Coordinator(pipeline.forNewRun(), whatIsThereNow);
    }

    /**
     * Goes on with a run in another process, or after a failure. It connects at first use, and begins with a claim.
     */
    public static Coordinator reopen(Submission submission) {
        return new Coordinator(submission);
    }

    /** The run that this coordinates. */
    public Submission submission() {
        return submission;
    }

    /**
     * Takes the next generation, so that a late commit from before is either already in or will be refused, and plans
     * the work from the stored position. The destination is created if it is missing.
     *
     * @throws dev.tidewater.TakenOverException if a later run owns the pipeline
     */
    public Claim claim() {
        discardHeld();
        overtaken = false;
        Survey survey = unusedSurvey;
        unusedSurvey = null;
        Optional<Position> stored = ledger.read();
        boolean takingOver = stored.filter(position -> !position.owner().equals(submission.runId()))
                .isPresent();
        while (true) {
            // After a conflict, the sooner the next try, the likelier it beats the old owner's next commit.
            Optional<SourcePosition> from = ledger.resumePoint(stored);
            survey = survey != null && survey.holdsFor(from) ? survey : survey(from);
            if (ends != null && from.isPresent()) {
                ends = Repetition.reaching(ends, from.get(), survey.found());
            }
            Optional<Evolution.Plan> plan = evolution.plan(survey, stored.isPresent() && !takingOver, ends);
            try {
                if (plan.isEmpty()) {
                    return waitForColumns(stored, survey);
                }
                ledger.expect(plan.get().flow());
                SourcePosition claimed = ledger.claim(stored, plan.get().found(), submission.ownerSeen());
                if (survey.knowsSplitsOf(claimed)) {
                    if (takingOver) {
                        freezeAgain(survey);
                    }
                    return begin(plan.get().flow(), claimed, survey.found());
                }
                // A transactional sink's old tasks began other splits before the claim fenced them.
                stored = ledger.read();
                survey = null;
            } catch (PositionConflictException e) {
                Optional<Position> before = stored;
                stored = ledger.read();
                if (stored.equals(before)) {
                    throw new PipelineException("the sink refused a claim, although its position has not changed.", e);
                }
            }
        }
    }

    /**
     * Looks for splits that have appeared since the claim, and returns each of them once. Another thread may call this
     * while one commits, though not while one claims; it may be interrupted.
     *
     * @throws OutgrownSchemaException if the run must claim again
     */
    public List<Assignment> findNewSplits() {
        return isClaimInForce() ? splits.findNew() : List.of();
    }

    /**
     * For an engine that works in rounds: the ranges from the stored position to the present end of every split, new
     * splits included, within the run's end. Call it after a claim, and again after each round's commit.
     *
     * @throws OutgrownSchemaException if the run must claim again
     */
    public List<Assignment> backlog() {
        requireNotOvertaken();
        if (!bounded && !isClaimInForce()) {
            return List.of();
        }
        return repetition.marked(
                bounded ? unfinished.work() : splits.backlog(repetition.readUpTo(ledger.lastStored())));
    }

    /**
     * Commits results in one step, and returns when the outcome is known. If no offset moved, it does nothing. An
     * overwrite's results are held until the last of them has come, and so are those that repeat a commit to routes or
     * dead letters which was cut short.
     *
     * <p>If a route or the dead letters hold a late commit of another generation, the position stays where it is, and the
     * next call of this, {@link #backlog}, {@link #findNewSplits} or {@link #verifyFinished} asks for a new claim.
     *
     * @param results of one generation, in any order; together they must continue the stored position without a gap
     * @throws dev.tidewater.TakenOverException if a later run owns the pipeline
     */
    public void commit(List<TaskResult> results) {
        if (overtaken) {
            ledger.discard(results);
            requireNotOvertaken();
        }
        List<SplitRange> ranges =
                results.stream().flatMap(result -> result.ranges().stream()).toList();
        if (!submission.pipeline().sink().isOverwrite()) {
            List<TaskResult> ready = ranges.isEmpty() ? List.of() : repetition.pass(results);
            if (!ready.isEmpty()) {
                overtaken = !ledger.commit(ready);
            }
            unfinished.remove(ranges);
            return;
        }
        overwrite.hold(results);
        unfinished.remove(ranges);
        if (!ranges.isEmpty() && isFinished()) {
            overtaken = !ledger.commit(overwrite.complete());
        }
    }

    /** Deletes the output of results that were never passed to {@link #commit}, and never will be. */
    public void discard(List<TaskResult> results) {
        ledger.discard(results);
    }

    /** Whether the claim is bounded, and all its work is committed. */
    public boolean isFinished() {
        return bounded && unfinished.isEmpty() && !overtaken;
    }

    /** Checks that the stored position has reached the end of a bounded claim's work. */
    public void verifyFinished() {
        requireNotOvertaken();
        unfinished.requireEmpty();
    }

    /** The position as this coordinator last stored it, by a claim or a commit. */
    public Position position() {
        return ledger.lastStored();
    }

    /** What this coordinator has committed. Any thread may ask. */
    public RunResult progress() {
        return ledger.progress();
    }

    /** Makes every call give up on an outage that outlasts this time from now. Any thread may say so. */
    public void giveUpAfter(Duration grace) {
        retries.giveUpAfter(grace);
    }

    /** The work that sinks do beside this run. An engine that has a cluster tells it so before the first claim. */
    public Background background() {
        return ledger.background();
    }

    /** Disconnects. A failure to do so is logged: it changes no outcome, and must not hide the one that does. */
    @Override
    public void close() {
        try (ledger;
                Background background = ledger.background()) {
            discardHeld();
            splits.close();
            if (isFinished()) {
                background.runFinished();
            }
        } catch (RuntimeException e) {
            LOG.warn("A connection of the coordinator did not close cleanly", e);
        }
    }

    /** Whether results are held back, so that the next claim reads their records again. */
    boolean holdsBack() {
        return submission.pipeline().sink().isOverwrite() || repetition.isWaiting();
    }

    long offsetsHeld() {
        return overwrite.offsetsHeld() + repetition.offsetsHeld();
    }

    private void discardHeld() {
        ledger.discard(overwrite.release());
        ledger.discard(repetition.release());
    }

    private Claim waitForColumns(Optional<Position> stored, Survey survey) {
        if (submission.pipeline().sink().isOverwrite()) {
            throw new PipelineException("no record has a value, so there are no columns to overwrite with.");
        }
        EvolvingSource source = (EvolvingSource) submission.pipeline().flow().source();
        // A later run would start further on, and miss what has arrived in between.
        boolean mustStore = survey.from() == null && source.hasMovingStart();
        waitingFrom = mustStore ? ledger.claimStart(stored, survey.found(), submission.ownerSeen()) : survey.start();
        bounded = submission.frozen() != null || survey.found().complete();
        retries.limit(submission.retryLimit());
        Flow bare = Pipeline.named(submission.pipeline().name()).read(source.knowing(Map.of()));
        return new Claim(
                new TaskSpec(bare, memoryLimit -> new HandOverWriter((batch, envelopes) -> {}), 0), List.of(), bounded);
    }

    private void requireNotOvertaken() {
        if (overtaken) {
            throw new OutgrownSchemaException("another generation has written to a route or to the dead letters");
        }
    }

    private boolean isClaimInForce() {
        requireNotOvertaken();
        SourcePosition from = waitingFrom;
        if (from != null) {
            Survey survey = new Survey(from, splits.discover(Optional.of(from)));
            if (evolution.plan(survey, false, ends).isPresent()) {
                throw new OutgrownSchemaException("the first records have arrived");
            }
        } else if (ledger.areWritersOutdated()) {
            throw new OutgrownSchemaException(submission.pipeline().sink() + " has been altered");
        }
        return from == null;
    }

    private Claim begin(Flow flow, SourcePosition claimed, Discovery found) {
        Pipeline pipeline = submission.pipeline();
        waitingFrom = null;
        TaskSpec tasks = new TaskSpec(flow, ledger.writers(), position().generation());
        retries.limit(submission.retryLimit());
        List<Assignment> work = splits.plan(claimed, found, ends);
        repetition.expect(claimed, work);
        Survey frozen = submission.frozen();
        bounded = frozen != null || found.complete();
        unfinished.reset(bounded ? work : List.of());
        // No task will report, so this is the overwrite's one commit. If there was work, an earlier claim has made it.
        if (frozen != null && isEmptyOverwrite(pipeline, frozen)) {
            ledger.commit(overwrite.complete());
        }
        return new Claim(tasks, repetition.marked(work), bounded);
    }

    // The old owner moved on after submission, so the same rows may now lie in other splits than the frozen ones.
    private void freezeAgain(Survey survey) {
        if (ends != null && !submission.pipeline().sink().isOverwrite()) {
            Map<String, Long> more = new HashMap<>(survey.found().limits());
            more.putAll(ends);
            ends = more;
        }
    }

    private Survey survey(Optional<SourcePosition> from) {
        return new Survey(from.orElse(null), splits.discover(from.or(() -> Optional.ofNullable(waitingFrom))));
    }

    private static boolean isEmptyOverwrite(Pipeline pipeline, Survey survey) {
        return pipeline.sink().isOverwrite()
                && survey.found().backlog().stream().allMatch(range -> range.length() == 0);
    }
}
