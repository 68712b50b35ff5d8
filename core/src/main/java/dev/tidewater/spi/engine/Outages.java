package dev.tidewater.spi.engine;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.TransientException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The pauses between a run's generations. An outage begins at a fault and lasts until the engine says that it is over,
 * so faults with no progress between them count together against the run's limit. One thread at a time uses it.
 *
 * <p>Results that the coordinator holds back, such as an overwrite's, are read again after each fault. They end an outage
 * if they reach further than before, and otherwise only a few times, or a lasting fault would be tried for ever.
 */
public final class Outages {
    private static final int REREADS_THAT_END_AN_OUTAGE = 3;

    private final Coordinator coordinator;
    private final Submission run;
    private @Nullable Backoff current;
    private long furthest;
    private int rereads;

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
        long held = coordinator.offsetsHeld();
        if (held > furthest) {
            endAt(held);
        } else if (held > 0 && rereads < REREADS_THAT_END_AN_OUTAGE) {
            rereads++;
            current = null;
        }
        if (current == null) {
            current = new Backoff(run.pipeline().name());
        }
        return current.pauseAfter(fault, run.retryLimit());
    }

    /** Ends the outage, unless results are held back: the run has committed, or has had nothing to commit. */
    public void end() {
        if (!coordinator.holdsBack()) {
            endAt(0);
        }
    }

    private void endAt(long held) {
        current = null;
        furthest = held;
        rereads = 0;
    }
}
