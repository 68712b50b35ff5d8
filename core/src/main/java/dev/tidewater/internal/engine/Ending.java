package dev.tidewater.internal.engine;

import dev.tidewater.JobStatus.Health;
import dev.tidewater.PipelineException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How a job's thread ended, for those who wait for it or close it. Thread-safe. */
public final class Ending {
    private static final Logger LOG = LoggerFactory.getLogger(Ending.class);

    private final String pipeline;
    private final Function<Throwable, PipelineException> wording;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final AtomicBoolean failureThrown = new AtomicBoolean();
    private volatile @Nullable PipelineException failure;

    /** Takes the pipeline's name, and what turns a fault into the error that the user gets. */
    public Ending(String pipeline, Function<Throwable, PipelineException> wording) {
        this.wording = wording;
        this.pipeline = pipeline;
    }

    /** Does the job's work, says whether it failed, and only then lets those who wait go on. */
    public void after(Consumer<Boolean> failed, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            PipelineException cause = wording.apply(e);
            // No one may be waiting for a stream, and it must not die unheard.
            LOG.error("{}", cause.getMessage());
            failure = cause;
        } finally {
            failed.accept(failure != null);
            ended.countDown();
        }
    }

    /** Returns whether the job has ended within this time, and throws its failure. */
    public boolean await(Duration timeout) {
        try {
            if (!ended.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS)) {
                return false;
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
        return true;
    }

    /** Throws the failure, if there is one and nobody has had it yet. */
    public void throwUnlessThrown() {
        PipelineException cause = failure;
        if (cause != null && !failureThrown.getAndSet(true)) {
            throw cause;
        }
    }

    /** Empty until the end. */
    public Optional<Health> health() {
        return ended.getCount() > 0 ? Optional.empty() : Optional.of(failure == null ? Health.ENDED : Health.FAILED);
    }
}
