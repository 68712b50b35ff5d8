package dev.tidewater.embedded.internal;

import dev.tidewater.embedded.internal.Worker.Order;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.CommitQueue;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.spi.engine.ThreadedJob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The workers of one claim, and the loop that commits for them. Workers read on while a commit is under way. Workers
 * and the queue are guarded by the job's {@link Signals}.
 */
final class Generation implements AutoCloseable {
    private final Coordinator coordinator;
    private final Claim claim;
    private final Parallelism parallelism;
    private final Signals signals;
    private final String pipeline;
    private final Duration commitInterval;
    private final List<Worker> workers = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final CommitQueue queue = new CommitQueue();
    private @Nullable Thread watcher;
    private boolean committedCaughtUp;
    private boolean ending;
    private int workersStarted;
    private boolean wasHealthy;

    Generation(Coordinator coordinator, Claim claim, Parallelism parallelism, Signals signals) {
        this.coordinator = coordinator;
        this.claim = claim;
        this.parallelism = parallelism;
        this.signals = signals;
        pipeline = coordinator.submission().pipeline().name();
        commitInterval = coordinator.submission().pipeline().commitInterval();
    }

    /** Returns when the work is done or the job is stopped, with what was read committed. */
    void run() {
        synchronized (signals) {
            queue.expect(claim.work());
            parallelism.share(claim.work()).forEach(this::startWorker);
        }
        if (!claim.bounded()) {
            watcher = ThreadedJob.thread(pipeline, "discovery", this::watchForSplits);
        }
        long lastFlush = System.nanoTime();
        boolean last;
        do {
            signals.await(this::isCommitDue, commitInterval.minusNanos(System.nanoTime() - lastFlush));
            lastFlush = System.nanoTime();
            last = flushAndCommit();
        } while (!last);
        if (!signals.isStopping()) {
            coordinator.verifyFinished();
        }
    }

    /** Whether it committed something or had nothing left to commit, either of which ends an earlier outage. */
    boolean wasHealthy() {
        return wasHealthy;
    }

    @Override
    public void close() {
        synchronized (signals) {
            ending = true;
            order(Order.ABANDON);
        }
        if (watcher != null) {
            watcher.interrupt();
            ThreadedJob.join(watcher);
        }
        threads.forEach(ThreadedJob::join);
        workers.forEach(worker -> queue.addAll(worker.takeResults()));
        coordinator.discard(queue.waiting());
    }

    private boolean flushAndCommit() {
        List<TaskResult> ready;
        synchronized (signals) {
            signals.throwIfFailed();
            committedCaughtUp |= hasFirstCaughtUp();
            ending = signals.isStopping();
            order(ending ? Order.FINISH : Order.FLUSH);
            signals.await(() -> signals.hasFailed() || workers.stream().allMatch(Worker::hasObeyed));
            signals.throwIfFailed();
            workers.forEach(worker -> queue.addAll(worker.takeResults()));
            ending |= isFinished();
            // A stream of splits that end starts workers for ever.
            workers.removeIf(Worker::hasEnded);
            threads.removeIf(thread -> !thread.isAlive());
            ready = queue.takeReady();
            wasHealthy |= workers.stream().allMatch(Worker::hasCaughtUp)
                    || ready.stream().anyMatch(result -> !result.ranges().isEmpty());
        }
        coordinator.commit(ready);
        return ending;
    }

    private boolean isCommitDue() {
        return signals.hasFailed()
                || signals.isStopping()
                || isFinished()
                || hasFirstCaughtUp()
                || workers.stream().anyMatch(Worker::isFull);
    }

    private boolean isFinished() {
        return claim.bounded() && workers.stream().allMatch(Worker::hasEnded);
    }

    private boolean hasFirstCaughtUp() {
        return !committedCaughtUp
                && workers.stream().allMatch(Worker::hasCaughtUp)
                && workers.stream().anyMatch(Worker::hasMoved);
    }

    private void order(Order order) {
        workers.forEach(worker -> worker.order(order));
        signals.notifyAll();
    }

    private void startWorker(List<Assignment> work) {
        Worker worker = new Worker(claim.tasks(), signals);
        worker.assign(work);
        threads.add(ThreadedJob.thread(pipeline, "task-" + workersStarted++, worker));
        workers.add(worker);
    }

    // On its own thread, so that a source that does not answer holds up no commit.
    private void watchForSplits() {
        Duration interval = coordinator.submission().discoveryInterval();
        try {
            while (!signals.await(() -> ending, interval)) {
                coordinator.findNewSplits().forEach(this::assignNew);
            }
        } catch (RuntimeException | Error e) {
            signals.fail(e);
        }
    }

    private void assignNew(Assignment assignment) {
        synchronized (signals) {
            if (ending) {
                return;
            }
            List<Assignment> work = List.of(assignment);
            queue.expect(work);
            List<Worker> live =
                    workers.stream().filter(worker -> !worker.hasEnded()).toList();
            if (live.size() < parallelism.tasks()) {
                startWorker(work);
            } else {
                Collections.min(live, Comparator.comparingInt(Worker::splits)).assign(work);
            }
        }
    }
}
