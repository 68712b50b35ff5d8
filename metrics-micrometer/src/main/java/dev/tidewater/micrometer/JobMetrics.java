package dev.tidewater.micrometer;

import dev.tidewater.Counter;
import dev.tidewater.Job;
import dev.tidewater.JobStatus;
import dev.tidewater.JobStatus.Health;
import dev.tidewater.Pipeline;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a job's {@linkplain Job#status() status} under {@code tidewater.}, tagged with the pipeline's name.
 *
 * <pre>{@code
 * try (JobMetrics metrics = JobMetrics.of(clicks, job)) { metrics.bindTo(registry); job.await(); }
 * }</pre>
 */
public final class JobMetrics implements MeterBinder, AutoCloseable {
    // One scrape reads many meters, which should tell of one moment.
    private static final Duration FRESH = Duration.ofMillis(100);

    private final Job job;
    private final Tags tags;
    private final List<Runnable> removals = new ArrayList<>();
    private @Nullable JobStatus last;
    private long lastNanos;

    private JobMetrics(Job job, Tags tags) {
        this.job = job;
        this.tags = tags;
    }

    /** The meters of a job that runs this pipeline. */
    public static JobMetrics of(Pipeline pipeline, Job job) {
        return new JobMetrics(job, Tags.of("pipeline", pipeline.name()));
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (Counter counter : Counter.values()) {
            count(
                    registry,
                    lowerCase(counter).replace('_', '.'),
                    now -> now.committed().count(counter));
        }
        count(registry, "commits", now -> now.committed().commits());
        for (Health health : Health.values()) {
            keep(
                    registry,
                    gauge("health", now -> now.health() == health ? 1 : 0).tag("state", lowerCase(health)));
        }
        keep(
                registry,
                gauge("lag", now -> now.lag().isPresent() ? (double) now.lag().getAsLong() : Double.NaN));
        keep(registry, gauge("rows.per.second", JobStatus::rowsPerSecond));
        keep(registry, gauge("heap", JobStatus::heapBytes).baseUnit("bytes"));
        keep(
                registry,
                gauge("since.last.commit", now -> now.sinceLastCommit().toMillis() / 1000.0)
                        .baseUnit("seconds"));
        keep(registry, gauge("complete.through", JobMetrics::completeThrough).baseUnit("seconds"));
    }

    /** Takes the meters out of their registries, so that the pipeline's next job can put in its own. */
    @Override
    public synchronized void close() {
        removals.forEach(Runnable::run);
        removals.clear();
    }

    private void count(MeterRegistry registry, String name, ToDoubleFunction<JobStatus> value) {
        removeOnClose(
                registry,
                FunctionCounter.builder("tidewater." + name, this, metrics -> value.applyAsDouble(metrics.status()))
                        .tags(tags)
                        .register(registry));
    }

    private Gauge.Builder<JobMetrics> gauge(String name, ToDoubleFunction<JobStatus> value) {
        return Gauge.builder("tidewater." + name, this, metrics -> value.applyAsDouble(metrics.status()))
                .tags(tags)
                .strongReference(true);
    }

    private void keep(MeterRegistry registry, Gauge.Builder<JobMetrics> gauge) {
        removeOnClose(registry, gauge.register(registry));
    }

    private synchronized void removeOnClose(MeterRegistry registry, Meter meter) {
        removals.add(() -> registry.remove(meter));
    }

    private synchronized JobStatus status() {
        if (last == null || System.nanoTime() - lastNanos > FRESH.toNanos()) {
            last = job.status();
            lastNanos = System.nanoTime();
        }
        return last;
    }

    private static double completeThrough(JobStatus now) {
        return now.committed()
                .completeThrough()
                .map(time -> time.toEpochMilli() / 1000.0)
                .orElse(Double.NaN);
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
