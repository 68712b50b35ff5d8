package dev.tidewater.embedded.internal;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The one monitor on which a job's threads meet, with the two things that any of them may have to say. */
final class Signals {
    private static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

    private boolean stopping;
    private @Nullable Throwable failure;

    synchronized void stop() {
        stopping = true;
        notifyAll();
    }

    synchronized boolean isStopping() {
        return stopping;
    }

    /** Keeps the first failure, of which later ones are usually echoes. */
    synchronized void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        notifyAll();
    }

    synchronized boolean hasFailed() {
        return failure != null;
    }

    synchronized void throwIfFailed() {
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure instanceof RuntimeException exception) {
            throw exception;
        }
    }

    synchronized void clearFailure() {
        failure = null;
    }

    void await(BooleanSupplier condition) {
        await(condition, FOREVER);
    }

    /** Waits for the condition, which is tested under the monitor. An interrupt does not end the wait, and is kept. */
    synchronized boolean await(BooleanSupplier condition, Duration timeout) {
        long start = System.nanoTime();
        long nanos = TimeUnit.NANOSECONDS.convert(timeout);
        boolean interrupted = false;
        for (long left = nanos; !condition.getAsBoolean() && left > 0; left = nanos - (System.nanoTime() - start)) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return condition.getAsBoolean();
    }
}
