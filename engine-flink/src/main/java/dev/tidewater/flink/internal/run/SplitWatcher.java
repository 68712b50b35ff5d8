package dev.tidewater.flink.internal.run;

import dev.tidewater.flink.internal.job.Threads;
import dev.tidewater.spi.engine.Coordinator;
import java.time.Duration;

/** Looks for new splits on its own thread, so that a source that does not answer holds up no commit. */
final class SplitWatcher implements AutoCloseable {
    private final Coordinator coordinator;
    private final Subtasks subtasks;
    private final Thread thread;
    private volatile boolean closed;

    SplitWatcher(Coordinator coordinator, Subtasks subtasks) {
        this.coordinator = coordinator;
        this.subtasks = subtasks;
        thread = Threads.create(coordinator.submission().pipeline().name(), "discovery", this::watch);
    }

    void start() {
        thread.start();
    }

    @Override
    public void close() {
        closed = true;
        Threads.end(thread, Duration.ZERO);
    }

    private void watch() {
        long interval = coordinator.submission().discoveryInterval().toMillis();
        try {
            while (!closed) {
                Thread.sleep(interval);
                coordinator.findNewSplits().forEach(subtasks::add);
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            if (!closed) {
                subtasks.fail(e);
            }
        }
    }
}
