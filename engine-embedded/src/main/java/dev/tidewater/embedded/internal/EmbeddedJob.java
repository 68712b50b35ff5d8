package dev.tidewater.embedded.internal;

import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Outages;
import dev.tidewater.spi.engine.ThreadedJob;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One run: sees one {@link Generation} after another through, until the run ends. */
public final class EmbeddedJob implements ThreadedJob.Run {
    private final Coordinator coordinator;
    private final Claim first;
    private final Parallelism parallelism;
    private final Signals signals = new Signals();
    // Guarded by the signals.
    private boolean reclaiming;

    private EmbeddedJob(Coordinator coordinator, Claim first, Parallelism parallelism) {
        this.coordinator = coordinator;
        this.first = first;
        this.parallelism = parallelism;
    }

    public static Job start(Pipeline pipeline, boolean whatIsThereNow, Parallelism parallelism) {
        return ThreadedJob.start(
                pipeline,
                whatIsThereNow,
                rows -> false,
                coordinator -> new EmbeddedJob(coordinator, coordinator.claim(), parallelism));
    }

    @Override
    public void stop() {
        synchronized (signals) {
            // Between generations there is nothing to commit, so no outage is worth waiting for.
            coordinator.giveUpAfter(reclaiming ? Duration.ZERO : ThreadedJob.LAST_COMMIT_GRACE);
            signals.stop();
        }
    }

    @Override
    public void runToEnd() {
        Outages outages = new Outages(coordinator);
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
                if (generation.wasHealthy()) {
                    outages.end();
                }
                claim = reclaimAfter(outages.pauseAfter(fault));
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
            if (signals.isStopping() && Outages.caused(e)) {
                return null;
            }
            throw e;
        }
    }
}
