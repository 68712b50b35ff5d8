package dev.tidewater.testkit;

import dev.tidewater.Job;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for a condition. The deadline only keeps a broken test from hanging, so it is generous. */
public final class Eventually {
    static final Duration DEADLINE = Duration.ofMinutes(2);
    private static final Duration PAUSE = Duration.ofMillis(5);

    private Eventually() {}

    /**
     * Returns when the condition holds.
     *
     * @param what reads on after "Gave up waiting until"
     * @throws AssertionError after two minutes, or if the thread is interrupted
     */
    public static void until(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > DEADLINE.toNanos()
                    || Thread.currentThread().isInterrupted()) {
                throw new AssertionError("Gave up waiting until " + what);
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    /** As {@link #until(String, BooleanSupplier)}, but fails at once if the job ends first, with its error if it has one. */
    public static void until(Job job, String what, BooleanSupplier condition) {
        until(what, () -> {
            if (condition.getAsBoolean()) {
                return true;
            }
            if (job.await(PAUSE).isPresent() && !condition.getAsBoolean()) {
                throw new AssertionError("The job ended before " + what);
            }
            return false;
        });
    }
}
