package dev.tidewater.flink.internal.job;

import java.time.Duration;

/** The threads that keep blocking calls off Flink's mailbox and coordinator threads. */
public final class Threads {
    private Threads() {}

    public static Thread create(String pipeline, String role, Runnable body) {
        Thread thread = new Thread(body, "tidewater-" + pipeline + "-" + role);
        thread.setDaemon(true);
        return thread;
    }

    /**
     * Waits for a thread that has been told to end, and interrupts it only if it does not: an interrupt closes the file
     * or connection that the thread would clean up. Flink interrupts the caller when it cancels, so that is kept for
     * later.
     */
    public static void end(Thread thread, Duration patience) {
        boolean interrupted = false;
        long deadline = System.nanoTime() + patience.toNanos();
        while (thread.isAlive()) {
            if (System.nanoTime() - deadline >= 0) {
                thread.interrupt();
            }
            try {
                thread.join(1_000);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
