package dev.tidewater.spi.engine;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.internal.engine.Ledger;
import dev.tidewater.internal.engine.Retries;
import dev.tidewater.internal.engine.Serialization;
import dev.tidewater.internal.engine.SplitFinder;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SplitRange;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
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
    private @Nullable Survey unusedSurvey;

    private Coordinator(Pipeline pipeline, boolean whatIsThereNow) {
        Serialization.check(pipeline);
        pipeline.flow().schema();
        String runId = UUID.randomUUID().toString();
        retries = new Retries(pipeline.name(), SUBMIT_RETRY_LIMIT);
        splits = new SplitFinder(pipeline.flow().source(), retries);
        ledger = new Ledger(pipeline, runId, retries);
        try {
            splits.connectInBackground();
            Survey survey = survey();
            String ownerSeen = survey.stored().map(Position::owner).orElse(null);
            submission = new Submission(pipeline, runId, ownerSeen, whatIsThereNow ? survey.ends() : null);
            unusedSurvey = survey;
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
        splits = new SplitFinder(submission.pipeline().flow().source(), retries);
        ledger = new Ledger(submission.pipeline(), submission.runId(), retries);
    }

    /**
     * Checks all that can be checked before data moves, and fixes the run's id and the owner that it may take over
     * from. It changes nothing in the destination.
     *
     * @param whatIsThereNow true to freeze the end of every split, as {@link dev.tidewater.Engine#run} does
     */
    public static Coordinator submit(Pipeline pipeline, boolean whatIsThereNow) {
        return new Coordinator(pipeline, whatIsThereNow);
    }

    /**
     * Goes on with a run in another process, or after a failure. It connects at first use. One coordinator may claim
     * while another commits that claim's results.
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
        Survey survey = unusedSurvey == null ? survey() : unusedSurvey;
        unusedSurvey = null;
        while (true) {
            try {
                Position claimed = ledger.claim(survey.stored(), survey.found(), submission.ownerSeen());
                TaskSpec tasks = new TaskSpec(submission.pipeline().flow(), ledger.writers(), claimed.generation());
                retries.limit(submission.retryLimit());
                return new Claim(
                        tasks,
                        splits.plan(claimed.source(), survey.found(), submission.ends()),
                        submission.ends() != null || survey.found().complete());
            } catch (PositionConflictException e) {
                // The old owner committed meanwhile. The sooner the next try, the likelier it beats the next commit,
                // so the source is asked again only if the user's choice of start has ceased to apply.
                Optional<Position> stored = ledger.read();
                if (stored.equals(survey.stored())) {
                    throw new PipelineException("the sink refused a claim, although its position has not changed.", e);
                }
                survey = stored.isPresent() && survey.stored().isPresent()
                        ? new Survey(stored, survey.found())
                        : survey();
            }
        }
    }

    /**
     * Looks for splits that have appeared since the claim, and returns each of them once. Another thread may call this
     * while one commits, though not while one claims; it may be interrupted.
     */
    public List<Assignment> findNewSplits() {
        return splits.findNew();
    }

    /**
     * For an engine that works in rounds: the ranges from the stored position to the present end of every split, new
     * splits included, within the run's end. Call it after a claim, and again after each round's commit.
     */
    public List<Assignment> backlog() {
        return splits.backlog(ledger.lastStored().source(), submission.ends());
    }

    /**
     * Commits results in one step, and returns when the outcome is known. If no offset moved, it does nothing.
     *
     * @param results of one generation, in any order; together they must continue the stored position without a gap
     * @throws dev.tidewater.TakenOverException if a later run owns the pipeline
     */
    public void commit(List<TaskResult> results) {
        ledger.commit(results);
    }

    /** Deletes the output of results that were never passed to {@link #commit}, and never will be. */
    public void discard(List<TaskResult> results) {
        ledger.discard(results);
    }

    /** Checks that the stored position has reached the end of a bounded claim's work. */
    public void verifyFinished(Claim claim) {
        Map<String, Long> stored = progress().positions();
        for (Assignment assignment : claim.work()) {
            Long offset = stored.get(assignment.split());
            if (offset == null || offset != assignment.range().to()) {
                throw new PipelineException("the run should have ended with " + assignment.split() + " at offset "
                        + assignment.range().to() + ", but the stored position is " + offset);
            }
        }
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

    /** Disconnects. A failure to do so is logged: it changes no outcome, and must not hide the one that does. */
    @Override
    public void close() {
        try (ledger) {
            splits.close();
        } catch (RuntimeException e) {
            LOG.warn("A connection of the coordinator did not close cleanly", e);
        }
    }

    private Survey survey() {
        Optional<Position> stored = ledger.read();
        return new Survey(stored, splits.discover(stored.map(Position::source)));
    }

    /** A stored position, and what the source holds beyond it. */
    private record Survey(Optional<Position> stored, Discovery found) {
        Map<String, Long> ends() {
            return found.backlog().stream()
                    .collect(Collectors.toUnmodifiableMap(range -> range.split().id(), SplitRange::to));
        }
    }
}
