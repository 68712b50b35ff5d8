package dev.tidewater.spi.engine;

import dev.tidewater.JobStatus;
import dev.tidewater.JobStatus.Health;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.internal.engine.Activity;
import dev.tidewater.internal.engine.Daemons;
import dev.tidewater.internal.engine.LagProbe;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a job its status and its commit listeners, from nothing but its progress, so they are the same on every engine.
 * It starts no thread and opens no connection until it is asked for something. Thread-safe.
 */
public final class JobMonitor {
    private static final Logger LOG = LoggerFactory.getLogger(JobMonitor.class);
    private static final Duration SHORTEST_RATE_WINDOW = Duration.ofSeconds(10);
    private static final Duration SHORTEST_STALL = Duration.ofMinutes(1);
    private static final int SAMPLES_PER_WINDOW = 20;
    private static final long MILLIS_BETWEEN_LOOKS = 50;

    private final Pipeline pipeline;
    private final Supplier<RunResult> progress;
    private final Supplier<Instant> clock;
    private final Activity activity;
    private final LagProbe lag;
    private final Instant start;
    private final CountDownLatch ended = new CountDownLatch(1);
    private final List<Thread> listeners = new CopyOnWriteArrayList<>();
    private final Deque<Sample> samples = new ArrayDeque<>();
    private @Nullable Instant behindSince;
    private volatile @Nullable Health outcome;

    private record Sample(Instant time, long rows) {}

    /** Watches a job that starts now. */
    public JobMonitor(Pipeline pipeline, Supplier<RunResult> progress) {
        this(pipeline, progress, Instant::now);
    }

    JobMonitor(Pipeline pipeline, Supplier<RunResult> progress, Supplier<Instant> clock) {
        this.pipeline = pipeline;
        this.progress = progress;
        this.clock = clock;
        activity = Activity.watch(pipeline.name());
        lag = new LagProbe(pipeline);
        start = clock.get();
        samples.add(new Sample(start, 0));
    }

    /** See {@link dev.tidewater.Job#status()}. */
    public JobStatus status() {
        RunResult committed = progress.get();
        Health ending = outcome;
        OptionalLong behind = ending == null && hasOffsets() ? lag.beyond(committed.source()) : OptionalLong.empty();
        Instant now = clock.get();
        Duration quiet = Duration.between(committed.committedAt().orElse(start), now);
        Runtime jvm = Runtime.getRuntime();
        return new JobStatus(
                ending != null ? ending : health(behind, quiet, now),
                behind,
                rate(now, Math.max(committed.rowsRead(), activity.rowsRead())),
                ending == null ? activity.offsetsBeyond(committed.positions()) : 0,
                jvm.totalMemory() - jvm.freeMemory(),
                quiet.isNegative() ? Duration.ZERO : quiet,
                committed);
    }

    /** See {@link dev.tidewater.Job#onCommit}. */
    public void onCommit(Consumer<RunResult> listener) {
        Objects.requireNonNull(listener, "listener");
        Thread thread = Daemons.create(pipeline.name() + "-listener", () -> listen(listener));
        listeners.add(thread);
        thread.start();
    }

    /** Notes that the job's progress is final, and disconnects. */
    public void end(boolean failed) {
        outcome = failed ? Health.FAILED : Health.ENDED;
        ended.countDown();
        activity.close();
        lag.close();
    }

    /** After {@link #end}, waits until the listeners have heard of the last commit. One of them may call this. */
    public void awaitListeners() {
        if (outcome != null && !listeners.contains(Thread.currentThread())) {
            listeners.forEach(ThreadedJob::join);
        }
    }

    // An engine's rows always list one more delivery, whether or not any row is waiting.
    private boolean hasOffsets() {
        return !(pipeline.flow().source() instanceof EngineRows);
    }

    private void listen(Consumer<RunResult> listener) {
        long told = 0;
        for (boolean last = false; !last; ) {
            try {
                last = ended.await(MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS);
                RunResult now = progress.get();
                if (now.commits() > told) {
                    told = now.commits();
                    listener.accept(now);
                }
            } catch (InterruptedException e) {
                return;
            } catch (RuntimeException e) {
                LOG.warn("A commit listener of pipeline '{}' threw", pipeline.name(), e);
            }
        }
    }

    // A topic that was silent for an hour has not stalled when its next message arrives, so the wait is timed too.
    private synchronized Health health(OptionalLong behind, Duration quiet, Instant now) {
        if (behind.equals(OptionalLong.of(0)) || pipeline.sink().isOverwrite() || !hasOffsets()) {
            behindSince = null;
            return Health.RUNNING;
        }
        Instant since = Objects.requireNonNullElse(behindSince, now);
        behindSince = since;
        Duration limit = longer(SHORTEST_STALL, pipeline.commitInterval().multipliedBy(3));
        return quiet.compareTo(limit) >= 0 && Duration.between(since, now).compareTo(limit) >= 0
                ? Health.STALLED
                : Health.RUNNING;
    }

    private synchronized double rate(Instant now, long rows) {
        Duration window = longer(SHORTEST_RATE_WINDOW, pipeline.commitInterval().multipliedBy(2));
        Sample from = samples.removeFirst();
        while (!samples.isEmpty() && samples.getFirst().time.isBefore(now.minus(window))) {
            from = samples.removeFirst();
        }
        samples.addFirst(from);
        if (samples.getLast().time.isBefore(now.minus(window.dividedBy(SAMPLES_PER_WINDOW)))) {
            samples.addLast(new Sample(now, rows));
        }
        double seconds = Duration.between(from.time, now).toMillis() / 1000.0;
        return seconds > 0 ? (rows - from.rows) / seconds : 0;
    }

    private static Duration longer(Duration one, Duration other) {
        return one.compareTo(other) > 0 ? one : other;
    }
}
