package dev.tidewater.spark.internal.run;

import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.spark.internal.Cluster;
import dev.tidewater.spark.internal.Packed;
import dev.tidewater.spark.internal.Queries;
import dev.tidewater.spi.OutgrownSchemaException;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.CommitQueue;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Outages;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.spi.engine.ThreadedJob;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The driver's side of a run: plans each round from the stored position, commits what comes of it, and recovers from
 * outages. One thread calls {@link #next} and {@link #finish} in turn; any thread may call the rest.
 */
final class Rounds implements AutoCloseable {
    private static final Duration MOST_TIME_BETWEEN_LOOKS = Duration.ofSeconds(1);

    private enum Phase {
        WAITING,
        PLANNING,
        READING,
        COMMITTING,
        FINISHED
    }

    private final Cluster cluster;
    private final Coordinator coordinator;
    private final Pipeline pipeline;
    private final RoundPlanner planner;
    private final StopSignal stopSignal;
    private final Outages outages;
    private Claim claim;
    private byte[] spec;
    private boolean mustClaim;
    private List<Assignment> backlog = List.of();
    private long planned;
    private long number;
    private long pauseStart = System.nanoTime();
    private Duration pause = Duration.ZERO;
    // Guarded by this.
    private Phase phase = Phase.WAITING;
    private @Nullable Long stoppedAt;

    Rounds(Cluster cluster, Coordinator coordinator, Claim claim) {
        this.cluster = cluster;
        this.coordinator = coordinator;
        this.claim = claim;
        pipeline = coordinator.submission().pipeline();
        planner = new RoundPlanner(pipeline.commitInterval());
        outages = new Outages(coordinator);
        stopSignal = new StopSignal(cluster.session().sparkContext().env());
        spec = Packed.pack(claim.tasks());
    }

    /** The next round if one is due, or else nothing, after a short wait. */
    Optional<Round> next() {
        cluster.requireRunning();
        if (!beginPlanning()) {
            return Optional.empty();
        }
        pauseStart = System.nanoTime();
        backlog = findBacklog();
        if (backlog.isEmpty()) {
            outages.end();
            pause = min(pipeline.commitInterval(), MOST_TIME_BETWEEN_LOOKS);
            endRound();
            return Optional.empty();
        }
        List<Share> shares = planner.plan(backlog, cluster.tasks());
        planned = shares.stream()
                .flatMap(share -> share.work().stream())
                .mapToLong(Assignment::backlog)
                .sum();
        if (!beginReading()) {
            return Optional.empty();
        }
        stopSignal.setRound(++number);
        ShareReader reader = new ShareReader(spec, stopSignal.name(), number);
        return Optional.of(
                new Round(number, reader, shares.stream().map(Packed::pack).toList()));
    }

    /** Commits the round, given each task's packed {@link Outcome}, or prepares to recover from its fault. */
    void finish(List<byte[]> packed) {
        enter(Phase.COMMITTING);
        stopSignal.setRound(0);
        List<Outcome> outcomes = packed.stream()
                .map(bytes -> Packed.unpack(bytes, Outcome.class))
                .toList();
        List<TaskResult> results =
                outcomes.stream().flatMap(outcome -> outcome.results().stream()).toList();
        Optional<RuntimeException> fault = outcomes.stream()
                .map(Outcome::fault)
                .filter(Objects::nonNull)
                .min(Comparator.comparing(TransientException.class::isInstance));
        if (fault.isPresent()) {
            coordinator.discard(results);
            recoverFrom(fault.get());
        } else {
            commit(results);
            planner.learn(outcomes);
            outages.end();
            boolean caughtUp = outcomes.stream().allMatch(Outcome::done) && planned == offsetsBehind();
            pause = caughtUp && !claim.bounded() ? pipeline.commitInterval() : Duration.ZERO;
        }
        endRound();
    }

    /** Lets the round that is under way commit what it has read, and begins no other. */
    synchronized void stop() {
        if (stoppedAt == null) {
            stoppedAt = System.nanoTime();
            boolean hasRows = phase == Phase.READING || phase == Phase.COMMITTING;
            coordinator.giveUpAfter(hasRows ? ThreadedJob.LAST_COMMIT_GRACE : Duration.ZERO);
            stopSignal.set(true);
            notifyAll();
        }
    }

    /** Whether to end the Spark job: the work is done, or it was stopped and nothing is worth waiting for. */
    synchronized boolean isOver() {
        // Tasks that never get an executor must not keep a job from closing. Their work is read again by the next run.
        return phase == Phase.FINISHED
                || phase == Phase.READING
                        && stoppedAt != null
                        && System.nanoTime() - stoppedAt > ThreadedJob.LAST_COMMIT_GRACE.toNanos();
    }

    Pipeline pipeline() {
        return pipeline;
    }

    RunResult progress() {
        return coordinator.progress();
    }

    /** How many offsets were waiting when the last round was planned. */
    long offsetsBehind() {
        return backlog.stream().mapToLong(Assignment::backlog).sum();
    }

    @Override
    public void close() {
        stopSignal.close();
    }

    private List<Assignment> findBacklog() {
        try {
            if (mustClaim) {
                claim = coordinator.claim();
                spec = Packed.pack(claim.tasks());
                mustClaim = false;
            }
            return coordinator.backlog();
        } catch (OutgrownSchemaException e) {
            mustClaim = true;
            return List.of();
        } catch (PipelineException e) {
            if (isStopping() && Outages.caused(e)) {
                return List.of();
            }
            throw e;
        }
    }

    private void commit(List<TaskResult> results) {
        CommitQueue queue = new CommitQueue();
        queue.expect(backlog);
        queue.addAll(results);
        List<TaskResult> ready = queue.takeReady();
        coordinator.discard(queue.waiting());
        coordinator.commit(ready);
    }

    private void recoverFrom(RuntimeException fault) {
        if (!(fault instanceof TransientException passing) || isStopping()) {
            throw fault;
        }
        pause = outages.pauseAfter(passing);
        pauseStart = System.nanoTime();
        mustClaim = true;
    }

    private void endRound() {
        enter(coordinator.isFinished() ? Phase.FINISHED : Phase.WAITING);
    }

    @SuppressWarnings("WaitNotInLoop") // The caller asks again.
    private synchronized boolean beginPlanning() {
        if (stoppedAt != null) {
            phase = Phase.FINISHED;
        }
        Duration left = pause.minusNanos(System.nanoTime() - pauseStart);
        if (phase == Phase.WAITING && left.compareTo(Duration.ZERO) <= 0) {
            phase = Phase.PLANNING;
            return true;
        }
        try {
            TimeUnit.NANOSECONDS.timedWait(
                    this, min(left, Duration.ofMillis(Queries.POLL_MILLIS)).toNanos());
        } catch (InterruptedException e) {
            // Spark interrupts a query's thread to stop it, and sees to that itself.
            Thread.currentThread().interrupt();
        }
        return false;
    }

    private synchronized boolean beginReading() {
        phase = stoppedAt == null ? Phase.READING : Phase.FINISHED;
        stopSignal.set(stoppedAt != null);
        return phase == Phase.READING;
    }

    private synchronized void enter(Phase next) {
        phase = next;
    }

    private synchronized boolean isStopping() {
        return stoppedAt != null;
    }

    private static Duration min(Duration one, Duration other) {
        return one.compareTo(other) < 0 ? one : other;
    }
}
