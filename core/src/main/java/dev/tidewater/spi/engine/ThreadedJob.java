package dev.tidewater.spi.engine;

import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The job of an engine that coordinates in the caller's JVM: a thread that keeps the JVM alive until the run ends. */
public final class ThreadedJob implements Job {
    /** How long a job that is being closed should try to commit what it has read. */
    public static final Duration LAST_COMMIT_GRACE = Duration.ofSeconds(30);

    private static final Logger LOG = LoggerFactory.getLogger(ThreadedJob.class);

    private final Coordinator coordinator;
    private final Run run;
    private final String pipeline;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final AtomicBoolean failureThrown = new AtomicBoolean();
    private final Thread thread;
    private volatile @Nullable PipelineException failure;

    /** The engine's part of a job. */
    public interface Run {
        /** Returns when the work is done or has been stopped, with what was read committed. */
        void runToEnd();

        /** Asks {@link #runToEnd} to return soon. Any thread may, at any time and more than once. */
        void stop();
    }

    private ThreadedJob(Coordinator coordinator, Run run) {
        this.coordinator = coordinator;
        this.run = run;
        pipeline = coordinator.submission().pipeline().name();
        thread = thread(pipeline, "coordinator", this::runToEnd);
    }

    /**
     * Submits a pipeline and starts its job, which closes the coordinator when it ends.
     *
     * @param isOurs whether the engine can read these rows
     * @param begin runs on the calling thread, and should claim, so that the run owns the pipeline when this returns
     */
    public static Job start(
            Pipeline pipeline, boolean whatIsThereNow, Predicate<EngineRows> isOurs, Function<Coordinator, Run> begin) {
        Coordinator coordinator = null;
        try {
            EngineRows.refuseUnless(pipeline.flow().source(), isOurs);
            coordinator = Coordinator.submit(pipeline, whatIsThereNow);
            return new ThreadedJob(coordinator, begin.apply(coordinator));
        } catch (RuntimeException | Error e) {
            if (coordinator != null) {
                coordinator.close();
            }
            throw Failures.cannotStart(pipeline.name(), e);
        }
    }

    /** Starts a thread of a job. */
    public static Thread thread(String pipeline, String role, Runnable body) {
        Thread thread = new Thread(body, "tidewater-" + pipeline + "-" + role);
        thread.setDaemon(false);
        thread.start();
        return thread;
    }

    /** Waits for a thread that has been told to end. An interrupt does not end the wait, and is kept. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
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
        run.stop();
        join(thread);
        PipelineException cause = failure;
        if (cause != null && !failureThrown.getAndSet(true)) {
            throw cause;
        }
    }

    private void runToEnd() {
        try (coordinator) {
            run.runToEnd();
        } catch (RuntimeException | Error e) {
            PipelineException cause = Failures.stopped(pipeline, e);
            // No one may be waiting for a stream, and it must not die unheard.
            LOG.error("{}", cause.getMessage());
            failure = cause;
        } finally {
            ended.countDown();
        }
    }
}
