package dev.tidewater.embedded.internal;

import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.spi.engine.TaskSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that drives one {@link Task}. Its mutable fields are guarded by the job's {@link Signals}. */
final class Worker implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    // Also how long an idle worker takes to notice an order.
    private static final Duration POLL_TIMEOUT = Duration.ofMillis(50);

    /** What the committing thread wants of a worker. */
    enum Order {
        READ,
        FLUSH,
        FINISH,
        ABANDON
    }

    private final TaskSpec spec;
    private final Signals signals;
    private final List<Assignment> inbox = new ArrayList<>();
    private final List<TaskResult> outbox = new ArrayList<>();
    private Order order = Order.READ;
    private int splits;
    private boolean caughtUp;
    private boolean moved;
    private boolean full;
    private boolean ended;

    Worker(TaskSpec spec, Signals signals) {
        this.spec = spec;
        this.signals = signals;
    }

    void assign(List<Assignment> work) {
        inbox.addAll(work);
        splits += work.size();
    }

    void order(Order newOrder) {
        order = newOrder;
    }

    List<TaskResult> takeResults() {
        List<TaskResult> results = List.copyOf(outbox);
        outbox.clear();
        return results;
    }

    int splits() {
        return splits;
    }

    boolean hasObeyed() {
        return ended || order == Order.READ;
    }

    boolean hasCaughtUp() {
        return caughtUp;
    }

    boolean hasMoved() {
        return moved || !outbox.isEmpty();
    }

    boolean isFull() {
        return full;
    }

    boolean hasEnded() {
        return ended;
    }

    @Override
    public void run() {
        try (Task task = new Task(spec)) {
            while (step(task)) {
                // Each step reads or flushes once.
            }
        } catch (RuntimeException | Error e) {
            synchronized (signals) {
                if (ended) {
                    LOG.warn(
                            "A task of pipeline '{}' did not close cleanly",
                            spec.flow().name(),
                            e);
                } else {
                    signals.fail(e);
                }
            }
        }
    }

    private boolean step(Task task) {
        Order next;
        List<Assignment> work;
        synchronized (signals) {
            report(task);
            // Back-pressure: a full task reads no more until the commit before its own is through.
            signals.await(() -> !full || order != Order.READ);
            next = order;
            work = List.copyOf(inbox);
            inbox.clear();
        }
        if (next == Order.ABANDON) {
            return false;
        }
        if (!work.isEmpty()) {
            task.assign(work);
        }
        if (next == Order.READ && !task.isDone()) {
            task.poll(POLL_TIMEOUT);
            return true;
        }
        TaskResult result = task.flush();
        synchronized (signals) {
            outbox.add(result);
            ended = next == Order.FINISH || (task.isDone() && inbox.isEmpty());
            // An order that came during the flush still stands.
            order = order == next ? Order.READ : order;
            report(task);
            signals.notifyAll();
            return !ended;
        }
    }

    private void report(Task task) {
        boolean nowCaughtUp = inbox.isEmpty() && task.hasCaughtUp();
        boolean nowFull = task.isFull() && !task.isDone();
        if (nowCaughtUp != caughtUp || task.hasMoved() != moved || nowFull != full) {
            caughtUp = nowCaughtUp;
            moved = task.hasMoved();
            full = nowFull;
            signals.notifyAll();
        }
    }
}
