package dev.tidewater.spark;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.spark.internal.Cluster;
import dev.tidewater.spark.internal.LocalSession;
import dev.tidewater.spark.internal.SparkWorkers;
import dev.tidewater.spark.internal.dataset.DatasetRows;
import dev.tidewater.spark.internal.dataset.DatasetRun;
import dev.tidewater.spark.internal.run.Runs;
import dev.tidewater.spi.Workers;
import dev.tidewater.spi.engine.ThreadedJob;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;

/**
 * Runs pipelines on Spark: tasks on the executors, commits on the driver. It is immutable, and may run many pipelines
 * at once.
 *
 * <pre>{@code
 * RunResult done = SparkEngine.on(spark).run(clicks);                  // a batch job
 * try (Job job = SparkEngine.on(spark).start(clicks)) { job.await(); } // a Structured Streaming query
 * }</pre>
 *
 * <p>It needs no checkpoint directory, and never stops the session.
 */
public final class SparkEngine implements Engine {
    private final Cluster cluster;

    private SparkEngine(Cluster cluster) {
        this.cluster = cluster;
    }

    /** An engine that uses this session, and as many tasks as its default parallelism. */
    public static SparkEngine on(SparkSession spark) {
        return new SparkEngine(new Cluster(Objects.requireNonNull(spark, "spark"), null));
    }

    /**
     * An engine on this JVM's session. If there is none, it makes one that uses all cores, listens on loopback only and
     * has no web UI.
     *
     * @throws dev.tidewater.PipelineException if the JVM lacks the options that Spark needs, which it lists
     */
    public static SparkEngine local() {
        return on(LocalSession.findOrCreate());
    }

    /** A copy that gives each pipeline at most this many tasks at a time. */
    public SparkEngine parallelism(int tasks) {
        if (tasks < 1) {
            throw new IllegalArgumentException("The parallelism must be at least 1: " + tasks);
        }
        return new SparkEngine(new Cluster(cluster.session(), tasks));
    }

    /** The session that it uses. */
    public SparkSession session() {
        return cluster.session();
    }

    @Override
    public Job startOnce(Pipeline pipeline) {
        return start(pipeline, true);
    }

    @Override
    public Job start(Pipeline pipeline) {
        return start(pipeline, false);
    }

    /** Tasks on the executors, at most as many as its parallelism. */
    @Override
    public Workers workers() {
        return new SparkWorkers(cluster);
    }

    private Job start(Pipeline pipeline, boolean whatIsThereNow) {
        return ThreadedJob.start(pipeline, whatIsThereNow, DatasetRows.class::isInstance, coordinator -> {
            cluster.requireRunning();
            coordinator.background().use(workers());
            return pipeline.flow().source() instanceof DatasetRows rows
                    ? new DatasetRun(rows, coordinator)
                    : Runs.begin(cluster, coordinator);
        });
    }
}
