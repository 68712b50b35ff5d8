package dev.tidewater.embedded.internal;

import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Backoff;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.EngineRows;
import dev.tidewater.spi.engine.Failures;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run: a thread that sees one {@link Generation} after another through, until the run ends. */
public final class EmbeddedJob implements Job {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedJob.class);
    private static final Duration LAST_COMMIT_GRACE = Duration.ofSeconds(30);

    private final Coordinator coordinator;
    private final Parallelism parallelism;
    private final String pipeline;
    private final Signals signals = new Signals();
    private final CountDownLatch ended = new CountDownLatch(1);
    private final AtomicBoolean failureThrown = new AtomicBoolean();
    private final Thread thread;
    private volatile @Nullable PipelineException failure;
    // Guarded by the signals.
    private boolean reclaiming;

    private EmbeddedJob(Coordinator coordinator, Claim first, Parallelism parallelism) {
        this.coordinator = coordinator;
        this.parallelism = parallelism;
        pipeline = coordinator.submission().pipeline().name();
        thread = Threads.start(pipeline, "coordinator", () -> runToEnd(first));
    }

    /** Checks and claims on the calling thread, so that the run owns the pipeline when this returns. */
    public static Job start(Pipeline pipeline, boolean whatIsThereNow, Parallelism parallelism) {
        Coordinator coordinator = null;
        try {
            EngineRows.refuseUnless(pipeline.flow().source(), source -> false);
            coordinator = Coordinator.submit(pipeline, whatIsThereNow);
            return new EmbeddedJob(coordinator, coordinator.claim(), parallelism);
        } catch (RuntimeException | Error e) {
            if (coordinator != null) {
                coordinator.close();
            }
            throw Failures.cannotStart(pipeline.name(), e);
        }
    }

    @Override
    public RunResult await() {
        return await(Duration.ofNanos(Long.MAX_VALUE)).orElseThrow();
    }

    @Override
    public Optional<RunResult> await(Duration timeout) {
        try {
            if (!ended.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS)) {
                return Optional.empty();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PipelineException("Interrupted while waiting for pipeline '" + pipeline + "'", e);
        }
        PipelineException cause = failure;
        if (cause != null) {
            failureThrown.set(true);
            throw cause;
        }
        return Optional.of(progress());
    }

    @Override
    public RunResult progress() {
        return coordinator.progress();
    }

    @Override
    public void close() {
        synchronized (signals) {
            // Between generations there is nothing to commit, so no outage is worth waiting for.
            coordinator.giveUpAfter(reclaiming ? Duration.ZERO : LAST_COMMIT_GRACE);
            signals.stop();
        }
        Threads.join(thread);
        PipelineException cause = failure;
        if (cause != null && !failureThrown.getAndSet(true)) {
            throw cause;
        }
    }

    private void runToEnd(Claim first) {
        try (coordinator) {
            runWithRecovery(first);
        } catch (RuntimeException | Error e) {
            PipelineException cause = Failures.stopped(pipeline, e);
            // No one may be waiting for a stream, and it must not die unheard.
            LOG.error("{}", cause.getMessage());
            failure = cause;
        } finally {
            ended.countDown();
        }
    }

    private void runWithRecovery(Claim first) {
        Backoff outage = null;
        Claim claim = first;
        while (claim != null) {
            Generation generation = new Generation(coordinator, claim, parallelism, signals);
            try (generation) {
                generation.run();
                return;
            } catch (TransientException fault) {
                if (signals.isStopping()) {
                    throw fault;
                }
                if (outage == null || generation.wasHealthy()) {
                    outage = new Backoff(pipeline);
                }
                claim = reclaimAfter(
                        outage.pauseAfter(fault, coordinator.submission().retryLimit()));
            }
        }
    }

    /** Returns null if the job is closed first. */
    private @Nullable Claim reclaimAfter(Duration pause) {
        synchronized (signals) {
            if (signals.await(signals::isStopping, pause)) {
                return null;
            }
            signals.clearFailure();
            reclaiming = true;
        }
        try {
            Claim claim = coordinator.claim();
            synchronized (signals) {
                reclaiming = false;
                return signals.isStopping() ? null : claim;
            }
        } catch (PipelineException e) {
            if (signals.isStopping() && e.getCause() instanceof TransientException) {
                return null;
            }
            throw e;
        }
    }
}
