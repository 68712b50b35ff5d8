package dev.tidewater;

import dev.tidewater.internal.replica.ReplicaJob;
import dev.tidewater.spi.Workers;
import java.time.Duration;
import java.util.Objects;

/**
 * An engine for a program that runs more than once, of which only one should write. Without it, a second run takes over
 * and the first one fails.
 *
 * <pre>{@code
 * try (Job job = Replicas.standingBy(EmbeddedEngine.create()).start(clicks).closeOnShutdown()) { job.await(); }
 * }</pre>
 *
 * <p>The owner renews a lease in the destination. The lease only says who is alive: if two replicas ever run at once,
 * still only one can commit.
 */
public final class Replicas implements Engine {
    private static final Duration DEFAULT_LEASE = Duration.ofSeconds(30);
    private static final Duration SHORTEST_LEASE = Duration.ofMillis(100);

    private final Engine engine;
    private final Duration lease;
    private final boolean standsBy;

    private Replicas(Engine engine, Duration lease, boolean standsBy) {
        this.engine = Objects.requireNonNull(engine, "engine");
        this.lease = lease;
        this.standsBy = standsBy;
    }

    /** A job waits while another holds the lease, and starts when that one stops or its lease runs out. */
    public static Replicas standingBy(Engine engine) {
        return new Replicas(engine, DEFAULT_LEASE, true);
    }

    /** A job fails if another one is alive. It waits out the lease of one that has died. */
    public static Replicas refusingASecond(Engine engine) {
        return new Replicas(engine, DEFAULT_LEASE, false);
    }

    /** A copy whose owner is taken for dead after this long without a sign of life; 30 seconds by default. */
    public Replicas lease(Duration period) {
        if (period.compareTo(SHORTEST_LEASE) < 0) {
            throw new IllegalArgumentException("A lease lasts at least 100 ms: " + period);
        }
        return new Replicas(engine, period, standsBy);
    }

    @Override
    public Job startOnce(Pipeline pipeline) {
        return ReplicaJob.start(pipeline, true, () -> engine.startOnce(pipeline), lease, standsBy);
    }

    @Override
    public Job start(Pipeline pipeline) {
        return ReplicaJob.start(pipeline, false, () -> engine.start(pipeline), lease, standsBy);
    }

    @Override
    public Workers workers() {
        return engine.workers();
    }
}
