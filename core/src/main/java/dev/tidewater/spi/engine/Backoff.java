package dev.tidewater.spi.engine;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Durations;
import dev.tidewater.spi.OutgrownSchemaException;
import dev.tidewater.spi.TransientException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pauses between tries during one outage, which begins when this object is made. */
public final class Backoff {
    private static final Logger LOG = LoggerFactory.getLogger(Backoff.class);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 15_000;

    private final String pipeline;
    private final long startNanos = System.nanoTime();
    private long pauseMillis = FIRST_PAUSE_MILLIS;

    /** Begins an outage of the named pipeline. */
    public Backoff(String pipeline) {
        this.pipeline = pipeline;
    }

    /**
     * Logs a fault and returns how long to wait before the next try.
     *
     * @throws PipelineException if the outage has lasted as long as the limit
     */
    public Duration pauseAfter(TransientException fault, Duration limit) {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
        boolean isOutage = !(fault instanceof OutgrownSchemaException);
        if (isOutage && elapsed.compareTo(limit) >= 0) {
            throw new PipelineException(
                    fault.getMessage() + " (gave up after " + Durations.describe(elapsed) + ")", fault);
        }
        // Jitter keeps the pipelines that one outage hit from all coming back at once.
        Duration pause = Duration.ofMillis(ThreadLocalRandom.current().nextLong(pauseMillis / 2, pauseMillis + 1));
        pauseMillis = Math.min(LONGEST_PAUSE_MILLIS, pauseMillis * 2);
        if (isOutage) {
            LOG.warn("Pipeline '{}' tries again in {}: {}", pipeline, Durations.describe(pause), fault.getMessage());
        } else {
            LOG.info("Pipeline '{}' plans its columns again: {}", pipeline, fault.getMessage());
        }
        return pause;
    }
}
