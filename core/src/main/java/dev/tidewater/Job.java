package dev.tidewater;

import java.time.Duration;
import java.util.Optional;

/** A running pipeline. Any thread may call any method. */
public interface Job extends AutoCloseable {
    /**
     * Waits until the job has ended.
     *
     * @throws PipelineException if it failed, or if the waiting thread is interrupted, which keeps its interrupt flag
     */
    RunResult await();

    /** As {@link #await()}, but returns empty if the job is still running after this long. */
    Optional<RunResult> await(Duration timeout);

    /** What this run has committed so far. */
    RunResult progress();

    /**
     * Stops reading, commits what was read, and waits for the job to end. Calling it again does nothing.
     *
     * @throws PipelineException if the job or its last commit failed, unless {@code await} has already thrown that
     */
    @Override
    void close();
}
