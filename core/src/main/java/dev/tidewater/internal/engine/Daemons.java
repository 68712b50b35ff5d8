package dev.tidewater.internal.engine;

/** Threads that work beside a run, and must not keep the JVM alive. */
public final class Daemons {
    private Daemons() {}

    /** It is not started. */
    public static Thread create(String name, Runnable body) {
        Thread thread = new Thread(body, "tidewater-" + name);
        thread.setDaemon(true);
        return thread;
    }
}
