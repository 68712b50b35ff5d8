package dev.tidewater.spi.engine;

import dev.tidewater.Job;
import dev.tidewater.JobStatus;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.internal.engine.Ending;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** The job of an engine that coordinates in the caller's JVM: a thread that keeps the JVM alive until the run ends. */
public final class ThreadedJob implements Job {
    /** How long a job that is being closed should try to commit what it has read. */
    public static final Duration LAST_COMMIT_GRACE = Duration.ofSeconds(30);

    private final Coordinator coordinator;
    private final Run run;
    private final String pipeline;
    private final Ending ending;
    private final JobMonitor monitor;
    private final Thread thread;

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
        ending = new Ending(pipeline, fault -> Failures.stopped(pipeline, fault));
        monitor = new JobMonitor(coordinator.submission().pipeline(), coordinator::progress);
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
    public Optional<RunResult> await(Duration timeout) {
        return ending.await(timeout) ? Optional.of(progress()) : Optional.empty();
    }

    @Override
    public RunResult progress() {
        return coordinator.progress();
    }

    @Override
    public JobStatus status() {
        return monitor.status();
    }

    @Override
    public void onCommit(Consumer<RunResult> listener) {
        monitor.onCommit(listener);
    }

    @Override
    public void close() {
        run.stop();
        join(thread);
        monitor.awaitListeners();
        ending.throwUnlessThrown();
    }

    private void runToEnd() {
        ending.after(monitor::end, () -> {
            try (coordinator) {
                run.runToEnd();
            }
        });
    }
}
