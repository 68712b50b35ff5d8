package dev.tidewater.flink.internal.run;

import dev.tidewater.PipelineException;
import dev.tidewater.flink.internal.job.Report;
import dev.tidewater.flink.internal.job.Report.Phase;
import dev.tidewater.flink.internal.job.RunFailure;
import dev.tidewater.flink.internal.job.RunState;
import dev.tidewater.flink.internal.job.Threads;
import dev.tidewater.flink.internal.run.Message.Status;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.Workers;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Failures;
import dev.tidewater.spi.engine.Outages;
import dev.tidewater.spi.engine.Submission;
import dev.tidewater.spi.engine.ThreadedJob;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread on the JobManager that claims, commits for all subtasks at once, and claims again after a fault or the loss
 * of a subtask. Tasks read on while a commit is under way.
 */
final class RunLoop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunLoop.class);
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Submission run;
    private final Subtasks subtasks;
    private final int parallelism;
    private final Consumer<RunFailure> failJob;
    private final String pipeline;
    private final Coordinator coordinator;
    private final Outages outages;
    private final RunState state;
    private final Report earlier;
    private final Thread thread;

    RunLoop(Submission run, Subtasks subtasks, Workers workers, int parallelism, Consumer<RunFailure> failJob) {
        this.run = run;
        this.subtasks = subtasks;
        this.parallelism = parallelism;
        this.failJob = failJob;
        pipeline = run.pipeline().name();
        coordinator = Coordinator.reopen(run);
        coordinator.background().use(workers);
        outages = new Outages(coordinator);
        state = RunState.of(run.runId());
        earlier = state.report();
        thread = Threads.create(pipeline, "coordinator", this::runToEnd);
    }

    void start() {
        state.onStop(() -> {
            subtasks.stop();
            coordinator.giveUpAfter(ThreadedJob.LAST_COMMIT_GRACE);
        });
        thread.start();
    }

    @Override
    public void close() {
        subtasks.close();
        coordinator.giveUpAfter(Duration.ZERO);
        Threads.end(thread, PATIENCE);
    }

    private void runToEnd() {
        try {
            try (coordinator) {
                if (earlier.phase() != Phase.ENDED) {
                    runWithRecovery();
                }
            }
            state.update(new Report(Phase.ENDED, state.report().progress()));
            subtasks.announce(state.report());
        } catch (RuntimeException | Error e) {
            if (subtasks.isClosed()) {
                LOG.debug("Flink is restarting or ending the job of pipeline '{}'", pipeline, e);
                return;
            }
            state.markFailed();
            Report report = state.report();
            PipelineException error = report.phase() == Phase.SUBMITTED
                    ? Failures.cannotStart(pipeline, e)
                    : Failures.stopped(pipeline, e);
            failJob.accept(new RunFailure(error, report));
        }
    }

    private void runWithRecovery() {
        // The first claim is made while Flink deploys the subtasks; later ones only once they are all back.
        Claim claim = claim();
        while (true) {
            try {
                if (subtasks.awaitAll(parallelism)) {
                    Optional.ofNullable(claim).or(this::claimAgain).ifPresent(this::runGeneration);
                }
                return;
            } catch (TransientException fault) {
                if (subtasks.isStopping()) {
                    throw fault;
                }
                claim = null;
                state.countRecovery();
                subtasks.pause(outages.pauseAfter(fault));
            }
        }
    }

    /** Empty if the job is closed meanwhile. Between generations there is nothing to commit, so that is no failure. */
    private Optional<Claim> claimAgain() {
        try {
            return Optional.of(claim());
        } catch (PipelineException e) {
            if (subtasks.isStopping() && !subtasks.isClosed() && Outages.caused(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Claim claim() {
        Claim claim = coordinator.claim();
        publish();
        return claim;
    }

    private void runGeneration(Claim claim) {
        subtasks.begin(claim, parallelism);
        subtasks.announce(state.report());
        try (SplitWatcher watcher = new SplitWatcher(coordinator, subtasks)) {
            if (!claim.bounded()) {
                watcher.start();
            }
            commitUntilLast(claim.bounded());
        } finally {
            coordinator.discard(subtasks.abandon());
        }
        if (!subtasks.isStopping()) {
            coordinator.verifyFinished();
        }
    }

    private void commitUntilLast(boolean bounded) {
        BooleanSupplier isLast = () -> subtasks.isStopping() || (bounded && subtasks.all(Status::done));
        long commitsBefore = coordinator.progress().commits();
        boolean committedCaughtUp = false;
        long lastFlush = System.nanoTime();
        for (boolean last = false; !last; ) {
            boolean awaitsCatchUp = !committedCaughtUp;
            subtasks.await(
                    () -> isLast.getAsBoolean() || subtasks.any(Status::full) || (awaitsCatchUp && hasCaughtUp()),
                    run.pipeline().commitInterval().minusNanos(System.nanoTime() - lastFlush));
            lastFlush = System.nanoTime();
            committedCaughtUp |= hasCaughtUp();
            // Decided before the flush: a task that ends during it may still hold rows.
            last = isLast.getAsBoolean();
            if (last || subtasks.any(status -> status.moved() || status.full())) {
                coordinator.commit(subtasks.flush(last));
                publish();
                subtasks.announce(state.report());
            }
            if (coordinator.progress().commits() > commitsBefore
                    || subtasks.all(status -> status.caughtUp() && !status.moved())) {
                outages.end();
            }
        }
    }

    private boolean hasCaughtUp() {
        return subtasks.all(Status::caughtUp) && subtasks.any(Status::moved);
    }

    private void publish() {
        state.update(earlier.followedBy(Phase.CLAIMED, coordinator.progress()));
    }
}
