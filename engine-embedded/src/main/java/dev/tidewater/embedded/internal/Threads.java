package dev.tidewater.embedded.internal;

/** Starts and joins a job's threads. */
final class Threads {
    private Threads() {}

    static Thread start(String pipeline, String role, Runnable body) {
        Thread thread = new Thread(body, "tidewater-" + pipeline + "-" + role);
        thread.setDaemon(false);
        thread.start();
        return thread;
    }

    /** Waits for a thread that has been told to end. An interrupt does not end the wait, and is kept. */
    static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
