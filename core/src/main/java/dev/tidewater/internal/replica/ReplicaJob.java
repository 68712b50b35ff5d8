package dev.tidewater.internal.replica;

import dev.tidewater.Job;
import dev.tidewater.JobStatus;
import dev.tidewater.JobStatus.Health;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.RunResult;
import dev.tidewater.TakenOverException;
import dev.tidewater.internal.engine.Ending;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Failures;
import dev.tidewater.spi.engine.ThreadedJob;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job that runs its pipeline only while it holds the lease, and waits for it otherwise. */
public final class ReplicaJob implements Job {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicaJob.class);
    private static final int RENEWALS_PER_PERIOD = 4;
    private static final int LOOKS_PER_PERIOD = 10;
    private static final ThreadLocal<Boolean> IN_LISTENER = ThreadLocal.withInitial(() -> false);
    private static final Duration TICK = Duration.ofMillis(50);

    private final Pipeline pipeline;
    private final Supplier<Job> engine;
    private final Duration period;
    private final boolean standsBy;
    private final Lease lease;
    private final Ending ending;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final List<Consumer<RunResult>> listeners = new CopyOnWriteArrayList<>();
    private final long startNanos = System.nanoTime();
    private final Thread thread;
    private volatile @Nullable Job running;
    private volatile RunResult earlier = RunResult.NOTHING;
    private volatile boolean replaced;

    private ReplicaJob(Pipeline pipeline, Supplier<Job> engine, Duration period, boolean standsBy, Lease lease) {
        this.pipeline = pipeline;
        this.engine = engine;
        this.period = period;
        this.standsBy = standsBy;
        this.lease = lease;
        ending = new Ending(
                pipeline.name(),
                // The engine has worded its own.
                fault -> fault instanceof PipelineException worded ? worded : Failures.stopped(pipeline.name(), fault));
        thread = ThreadedJob.thread(pipeline.name(), "replica", this::runToEnd);
    }

    /** Checks the pipeline, so that a standby that could not run it says so now and not when it is needed. */
    public static Job start(Pipeline pipeline, boolean once, Supplier<Job> engine, Duration period, boolean standsBy) {
        Lease lease = null;
        try {
            Coordinator.submit(pipeline, once).close();
            lease = new Lease(pipeline, period);
            return new ReplicaJob(pipeline, engine, period, standsBy, lease);
        } catch (RuntimeException e) {
            if (lease != null) {
                lease.close();
            }
            throw Failures.cannotStart(pipeline.name(), e);
        }
    }

    @Override
    public Optional<RunResult> await(Duration timeout) {
        return ending.await(timeout) ? Optional.of(progress()) : Optional.empty();
    }

    @Override
    public synchronized RunResult progress() {
        Job job = running;
        return job == null ? earlier : earlier.followedBy(job.progress());
    }

    @Override
    public JobStatus status() {
        Job job = running;
        if (job != null) {
            JobStatus now = job.status();
            // Being taken over is no failure here; this job's own ending says what became of it.
            boolean over = now.health() == Health.FAILED || now.health() == Health.ENDED;
            return new JobStatus(
                    over ? Health.RUNNING : now.health(),
                    now.lag(),
                    now.rowsPerSecond(),
                    now.uncommittedOffsets(),
                    now.heapBytes(),
                    now.sinceLastCommit(),
                    progress());
        }
        Runtime jvm = Runtime.getRuntime();
        return new JobStatus(
                ending.health().orElse(Health.STANDBY),
                OptionalLong.empty(),
                0,
                0,
                jvm.totalMemory() - jvm.freeMemory(),
                Duration.ofNanos(System.nanoTime() - startNanos),
                progress());
    }

    @Override
    public synchronized void onCommit(Consumer<RunResult> listener) {
        listeners.add(listener);
        Job job = running;
        if (job != null) {
            listen(job, listener);
        }
    }

    @Override
    public void close() {
        stopping.countDown();
        // A listener that waited here would hold up the very job that it waits for.
        if (!IN_LISTENER.get()) {
            ThreadedJob.join(thread);
            ending.throwUnlessThrown();
        }
    }

    private void runToEnd() {
        ending.after(failed -> {}, () -> {
            try (lease) {
                while (awaitLease() && !own()) {
                    LOG.info("Pipeline '{}' was taken over, and this replica stands by", pipeline.name());
                    // The new owner may have had no table yet in which to write its lease.
                    stopsWithin(period.dividedBy(2));
                }
            }
        });
    }

    private boolean awaitLease() {
        while (stopping.getCount() > 0) {
            try {
                Lease.State state = lease.look();
                if (state == Lease.State.FREE) {
                    return true;
                }
                if (state == Lease.State.RENEWED && !standsBy) {
                    throw Failures.cannotStart(pipeline.name(), new PipelineException("another run of it is alive."));
                }
            } catch (TransientException e) {
                LOG.warn("Pipeline '{}' could not read its lease: {}", pipeline.name(), e.getMessage());
            }
            stopsWithin(period.dividedBy(LOOKS_PER_PERIOD));
        }
        return false;
    }

    /** Runs the pipeline, and returns false if another replica has taken it over. */
    private boolean own() {
        replaced = false;
        lease.renewUnless(() -> false);
        CountDownLatch done = new CountDownLatch(1);
        Thread renewer = ThreadedJob.thread(pipeline.name(), "lease", () -> renewUntil(done));
        try {
            runJob();
        } catch (PipelineException e) {
            replaced |= e instanceof TakenOverException;
            if (!replaced || !standsBy) {
                throw e;
            }
        } finally {
            done.countDown();
            ThreadedJob.join(renewer);
            if (!replaced) {
                lease.release();
            }
        }
        if (replaced && !standsBy) {
            throw Failures.stopped(pipeline.name(), new PipelineException("another run has taken it over."));
        }
        return !replaced;
    }

    private void runJob() {
        Job job = engine.get();
        try (job) {
            // On the very first start there was no destination yet in which to write it.
            lease.renewUnless(() -> false);
            synchronized (this) {
                running = job;
                listeners.forEach(listener -> listen(job, listener));
            }
            while (stopping.getCount() > 0 && !replaced && job.await(TICK).isEmpty()) {
                // The job runs on threads of its own.
            }
        } finally {
            synchronized (this) {
                earlier = progress();
                running = null;
            }
        }
    }

    private void renewUntil(CountDownLatch done) {
        while (!replaced && !reaches(done, period.dividedBy(RENEWALS_PER_PERIOD))) {
            replaced = !lease.renewUnless(this::isReplaced);
        }
    }

    // The stored position decides. A frozen replica that wakes may overwrite the lease once, and must unseat no one.
    private boolean isReplaced() {
        Job job = running;
        Optional<String> ours = job == null ? Optional.empty() : job.progress().runId();
        if (ours.isEmpty()) {
            return false;
        }
        try (SinkCommitter positions = pipeline.sink().openPositions(pipeline.name())) {
            return !positions.position().map(Position::owner).equals(ours);
        }
    }

    private void listen(Job job, Consumer<RunResult> listener) {
        RunResult before = earlier;
        job.onCommit(result -> {
            IN_LISTENER.set(true);
            listener.accept(before.followedBy(result));
        });
    }

    private void stopsWithin(Duration pause) {
        reaches(stopping, pause);
    }

    private static boolean reaches(CountDownLatch latch, Duration timeout) {
        try {
            return latch.await(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw new PipelineException("Interrupted while waiting for a lease", e);
        }
    }
}
