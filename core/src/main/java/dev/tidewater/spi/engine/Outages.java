package dev.tidewater.spi.engine;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.TransientException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The pauses between a run's generations. An outage begins at a fault and lasts until the engine says that it is over,
 * so faults with no progress between them count together against the run's limit. One thread at a time uses it.
 */
public final class Outages {
    private final Coordinator coordinator;
    private final Submission run;
    private @Nullable Backoff current;
    private long furthest;

    /** Begins without an outage. */
    public Outages(Coordinator coordinator) {
        this.coordinator = coordinator;
        this.run = coordinator.submission();
    }

    /** Whether a call to the coordinator gave up in an outage, which is no failure if the job is closing with no rows. */
    public static boolean caused(PipelineException error) {
        return error.getCause() instanceof TransientException;
    }

    /**
     * Logs a fault and returns how long to wait before claiming again.
     *
     * @throws PipelineException if the outage has lasted as long as {@link Submission#retryLimit()}
     */
    public Duration pauseAfter(TransientException fault) {
        if (current == null) {
            current = new Backoff(run.pipeline().name());
        }
        return current.pauseAfter(fault, run.retryLimit());
    }

    /**
     * Ends the outage, if there is one: the run has committed, or has had nothing to commit. An overwrite reads all again
     * after each fault, so its outage ends only when it gets further than before.
     */
    public void end() {
        long held = coordinator.offsetsHeldForOverwrite();
        if (!run.pipeline().sink().isOverwrite() || held > furthest) {
            current = null;
            furthest = held;
        }
    }
}
