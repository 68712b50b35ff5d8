package dev.tidewater.endtoend;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Does something over and over beside a test. Closing it waits for the last time, and reports a failure. */
public final class Repeating implements AutoCloseable {
    private final CompletableFuture<Void> done;
    private volatile boolean closed;

    /** Starts at once, on a thread of its own. */
    public Repeating(Duration pause, Runnable action) {
        done = CompletableFuture.runAsync(
                () -> {
                    while (!closed) {
                        action.run();
                        LockSupport.parkNanos(pause.toNanos());
                    }
                },
                body -> new Thread(body).start());
    }

    /** A producer that keeps a topic growing. */
    static Repeating producing(Orders orders) {
        return new Repeating(Duration.ofMillis(20), () -> orders.produce(15));
    }

    @Override
    public void close() {
        closed = true;
        done.join();
    }
}
