package dev.tidewater.flink.internal.run;

import dev.tidewater.Flow;
import dev.tidewater.flink.internal.job.Metrics;
import dev.tidewater.flink.internal.job.RunFailure;
import dev.tidewater.flink.internal.job.Threads;
import dev.tidewater.flink.internal.run.Message.Status;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.spi.engine.TaskSpec;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that drives a subtask's {@link Task}, one generation after another, and tells the run how it stands. */
final class Worker implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    // Also how long an idle task takes to notice an order.
    private static final Duration POLL_TIMEOUT = Duration.ofMillis(50);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Flow flow;
    private final Metrics metrics;
    private final Consumer<Message> run;
    private final Thread thread;
    private final BlockingQueue<Message> orders = new LinkedBlockingQueue<>();
    private volatile boolean closed;
    private long generation;
    private @Nullable Task task;
    private @Nullable Status reported;

    Worker(Flow flow, int subtask, Metrics metrics, Consumer<Message> run) {
        this.flow = flow;
        this.metrics = metrics;
        this.run = run;
        thread = Threads.create(flow.name(), "task-" + subtask, this::work);
    }

    void start() {
        thread.start();
    }

    void order(Message order) {
        orders.add(order);
    }

    @Override
    public void close() {
        closed = true;
        order(new Message.Abandon());
        Threads.end(thread, PATIENCE);
    }

    private void work() {
        while (!closed) {
            try {
                step();
            } catch (InterruptedException | RuntimeException | Error e) {
                closeTask();
                if (!closed) {
                    run.accept(new Message.Failed(generation, RunFailure.portable(e)));
                }
            }
        }
        closeTask();
    }

    private void step() throws InterruptedException {
        // Back-pressure: a full task reads no more until it is flushed, which waits for the commit before its own.
        if (task != null && orders.isEmpty() && !task.isDone() && !task.isFull()) {
            task.poll(POLL_TIMEOUT);
            metrics.publish(task);
            reportChange(task);
            return;
        }
        Message order = orders.take();
        if (order instanceof Message.Read read) {
            read(read);
        } else if (order instanceof Message.Flush flush && task != null) {
            TaskResult result = task.flush();
            metrics.publish(result);
            reported = status(task);
            run.accept(new Message.Flushed(result, reported));
            if (flush.last()) {
                closeTask();
            }
        } else {
            closeTask();
        }
    }

    private void read(Message.Read read) {
        if (read.generation() != generation) {
            closeTask();
            generation = read.generation();
            task = new Task(new TaskSpec(flow.withOrigin(read.origin()), read.writers(), generation));
        }
        // A task that has failed stays closed until the next generation.
        if (task != null) {
            task.assign(read.work());
            reportChange(task);
        }
    }

    private void reportChange(Task open) {
        Status now = status(open);
        if (!now.equals(reported)) {
            reported = now;
            run.accept(now);
        }
    }

    private Status status(Task open) {
        return new Status(generation, open.hasCaughtUp(), open.hasMoved(), open.isFull(), open.isDone());
    }

    private void closeTask() {
        try (Task closing = task) {
            task = null;
            metrics.reset();
        } catch (RuntimeException | Error e) {
            LOG.warn("A task of pipeline '{}' did not close cleanly", flow.name(), e);
        }
    }
}
