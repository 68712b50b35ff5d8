package dev.tidewater.flink.internal.run;

import dev.tidewater.Source;
import dev.tidewater.flink.internal.job.Report;
import dev.tidewater.flink.internal.run.Message.Status;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.spi.engine.TaskSpec;
import dev.tidewater.spi.engine.WorkPlanner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * What the run knows of its subtasks, and the monitor on which its threads meet. Every wait ends with the first fault of
 * the generation, or with a {@link CancellationException} when Flink closes the enumerator.
 */
final class Subtasks {
    private static final Duration FOREVER = Duration.ofNanos(Long.MAX_VALUE);

    private final BiConsumer<Integer, Message> send;
    private final Set<Integer> present = new HashSet<>();
    private final Map<Integer, Status> working = new HashMap<>();
    private final Set<Integer> flushing = new HashSet<>();
    private final List<TaskResult> flushed = new ArrayList<>();
    private final List<TaskResult> useless = new ArrayList<>();
    private int[] splitCounts = {};
    private @Nullable TaskSpec tasks;
    private @Nullable Throwable fault;
    private @Nullable Report lastReport;
    private boolean takesSplits;
    private boolean stopping;
    private boolean closed;

    Subtasks(BiConsumer<Integer, Message> send) {
        this.send = send;
    }

    synchronized void joined(int subtask) {
        present.add(subtask);
        if (lastReport != null) {
            send.accept(subtask, new Message.Committed(lastReport));
        }
        notifyAll();
    }

    synchronized void lost(int subtask) {
        present.remove(subtask);
        fail(new TransientException("Flink restarted subtask " + subtask + "; its exception history says why", null));
    }

    synchronized void heard(int subtask, Message message) {
        if (message instanceof Status status && isCurrent(status.generation())) {
            working.put(subtask, status);
        } else if (message instanceof Message.Failed failed && isCurrent(failed.generation())) {
            fail(failed.fault());
        } else if (message instanceof Message.Flushed answer) {
            if (isCurrent(answer.result().generation())) {
                working.put(subtask, answer.status());
                flushing.remove(subtask);
                flushed.add(answer.result());
            } else {
                useless.add(answer.result());
            }
        }
        notifyAll();
    }

    /** Keeps the first fault, of which later ones are usually echoes. */
    synchronized void fail(Throwable cause) {
        fault = fault == null ? cause : fault;
        notifyAll();
    }

    synchronized void stop() {
        stopping = true;
        notifyAll();
    }

    synchronized boolean isStopping() {
        return stopping;
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    synchronized boolean isClosed() {
        return closed;
    }

    /** Waits out a back-off, and forgets the faults up to its end. */
    synchronized void pause(Duration pause) {
        waitFor(() -> stopping, pause);
        fault = null;
    }

    /** Returns false if the run is asked to stop before this many subtasks are there. */
    synchronized boolean awaitAll(int parallelism) {
        await(() -> stopping || present.size() == parallelism, FOREVER);
        return !stopping;
    }

    synchronized void begin(Claim claim, int parallelism) {
        tasks = claim.tasks();
        takesSplits = true;
        splitCounts = new int[parallelism];
        List<List<Assignment>> shares = WorkPlanner.spread(claim.work(), parallelism);
        for (int subtask = 0; subtask < shares.size(); subtask++) {
            assign(subtask, shares.get(subtask));
        }
    }

    /** Gives a split that has appeared to the subtask that has fewest. */
    synchronized void add(Assignment split) {
        if (takesSplits) {
            int idlest = IntStream.range(0, splitCounts.length)
                    .reduce((a, b) -> splitCounts[b] < splitCounts[a] ? b : a)
                    .orElseThrow();
            assign(idlest, List.of(split));
        }
    }

    synchronized boolean all(Predicate<Status> test) {
        return working.values().stream().allMatch(test);
    }

    synchronized boolean any(Predicate<Status> test) {
        return working.values().stream().anyMatch(test);
    }

    /** Has every task flush, and returns all their results. */
    synchronized List<TaskResult> flush(boolean last) {
        takesSplits = !last;
        flushing.addAll(working.keySet());
        flushing.forEach(subtask -> send.accept(subtask, new Message.Flush(last)));
        await(flushing::isEmpty, FOREVER);
        return take(flushed);
    }

    /** Ends the generation, and returns the results that no commit will ever name. */
    synchronized List<TaskResult> abandon() {
        if (!closed) {
            working.keySet().forEach(subtask -> send.accept(subtask, new Message.Abandon()));
        }
        tasks = null;
        takesSplits = false;
        working.clear();
        flushing.clear();
        useless.addAll(take(flushed));
        return take(useless);
    }

    /** One subtask is enough to carry progress. The end goes to all, and to any that Flink restarts later. */
    synchronized void announce(Report report) {
        if (report.phase() == Report.Phase.ENDED) {
            lastReport = report;
            present.forEach(subtask -> send.accept(subtask, new Message.Committed(report)));
        } else {
            send.accept(0, new Message.Committed(report));
        }
    }

    /** Waits for the condition, which is tested under the monitor, for at most this long. */
    synchronized void await(BooleanSupplier condition, Duration timeout) {
        waitFor(() -> fault != null || condition.getAsBoolean(), timeout);
        if (fault != null) {
            ExceptionUtils.rethrow(fault);
        }
    }

    private void assign(int subtask, List<Assignment> work) {
        TaskSpec spec = Objects.requireNonNull(tasks);
        splitCounts[subtask] += work.size();
        working.putIfAbsent(subtask, new Status(spec.generation(), false, false, false, false));
        Source origin = spec.flow().origin();
        send.accept(subtask, new Message.Read(spec.generation(), origin, spec.writers(), List.copyOf(work)));
    }

    private boolean isCurrent(long generation) {
        return tasks != null && tasks.generation() == generation;
    }

    private void waitFor(BooleanSupplier condition, Duration timeout) {
        long start = System.nanoTime();
        long nanos = TimeUnit.NANOSECONDS.convert(timeout);
        try {
            while (!closed && !condition.getAsBoolean() && System.nanoTime() - start < nanos) {
                TimeUnit.NANOSECONDS.timedWait(this, nanos - (System.nanoTime() - start));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted");
        }
        if (closed) {
            throw new CancellationException("Flink closed the enumerator");
        }
    }

    private static List<TaskResult> take(List<TaskResult> results) {
        List<TaskResult> taken = List.copyOf(results);
        results.clear();
        return taken;
    }
}
