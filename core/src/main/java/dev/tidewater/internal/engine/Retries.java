package dev.tidewater.internal.engine;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Backoff;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a call again, with back-off, for as long as it fails in a way that may pass. Thread-safe. */
public final class Retries {
    private final String pipeline;
    private Duration limit;
    private @Nullable Long deadlineNanos;
    private @Nullable Thread abortable;

    public Retries(String pipeline, Duration limit) {
        this.pipeline = pipeline;
        this.limit = limit;
    }

    public <T> T call(Supplier<T> action) {
        Backoff backoff = new Backoff(pipeline);
        while (true) {
            try {
                return action.get();
            } catch (TransientException fault) {
                pause(backoff, fault);
            }
        }
    }

    /**
     * The same, for long work that is of no use to a run that is stopping. {@link #giveUpAfter} interrupts it, and it
     * then fails as in an outage. One thread at a time calls this.
     */
    <T> T callUnlessStopping(Supplier<T> action) {
        try {
            beginAbortable();
            return call(action);
        } catch (RuntimeException e) {
            throw isStopping() ? new PipelineException("it was closed", new TransientException("closed", e)) : e;
        } finally {
            endAbortable();
        }
    }

    private synchronized void beginAbortable() {
        if (isStopping()) {
            throw new CancellationException();
        }
        abortable = Thread.currentThread();
    }

    private synchronized void endAbortable() {
        if (abortable != null && isStopping()) {
            Thread.interrupted();
        }
        abortable = null;
    }

    private synchronized boolean isStopping() {
        return deadlineNanos != null;
    }

    /** Sets how long one outage may last. */
    public synchronized void limit(Duration newLimit) {
        limit = newLimit;
    }

    public synchronized void lowerLimit(Duration newLimit) {
        limit = newLimit.compareTo(limit) < 0 ? newLimit : limit;
    }

    /** Sets a deadline for all calls, and makes those that are pausing try again at once. */
    public synchronized void giveUpAfter(Duration grace) {
        if (deadlineNanos == null) {
            deadlineNanos = System.nanoTime() + grace.toNanos();
            notifyAll();
            if (abortable != null) {
                abortable.interrupt();
            }
        }
    }

    @SuppressWarnings("WaitNotInLoop") // Waking early only brings the next try forward.
    private synchronized void pause(Backoff backoff, TransientException fault) {
        long nanosLeft = deadlineNanos == null ? Long.MAX_VALUE : deadlineNanos - System.nanoTime();
        Duration pause = backoff.pauseAfter(fault, nanosLeft > 0 ? limit : Duration.ZERO);
        try {
            TimeUnit.NANOSECONDS.timedWait(this, Math.min(pause.toNanos(), nanosLeft));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PipelineException("interrupted while waiting to try again: " + fault.getMessage(), fault);
        }
    }
}
