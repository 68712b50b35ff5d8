package dev.tidewater;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** A running pipeline. Any thread may call any method. */
public interface Job extends AutoCloseable {
    /**
     * Waits until the job has ended.
     *
     * @throws PipelineException if it failed, or if the waiting thread is interrupted, which keeps its interrupt flag
     */
    default RunResult await() {
        return await(Duration.ofNanos(Long.MAX_VALUE)).orElseThrow();
    }

    /** As {@link #await()}, but returns empty if the job is still running after this long. */
    Optional<RunResult> await(Duration timeout);

    /** What this run has committed so far. */
    RunResult progress();

    /** Health, lag and rates. It asks the source at most once a second, and waits at most two seconds for it. */
    JobStatus status();

    /**
     * Tells a listener of commits, with all that the run has committed so far, and at once if there has been one. It is
     * called on a thread of its own, so it holds up no commit; commits in quick succession may be told as one. It has
     * heard of the last commit when {@link #close()} returns. What it throws is logged.
     */
    void onCommit(Consumer<RunResult> listener);

    /** Closes this job, with its last commit, when the JVM is asked to exit, as by SIGTERM or Ctrl-C. Returns it. */
    default Job closeOnShutdown() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "tidewater-shutdown"));
        return this;
    }

    /**
     * Stops reading, commits what was read, and waits for the job to end. Calling it again does nothing.
     *
     * @throws PipelineException if the job or its last commit failed, unless {@code await} has already thrown that
     */
    @Override
    void close();
}
