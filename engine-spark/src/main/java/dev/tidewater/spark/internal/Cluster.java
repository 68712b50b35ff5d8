package dev.tidewater.spark.internal;

import dev.tidewater.PipelineException;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * Where tasks run.
 *
 * @param parallelism the user's limit on tasks, if any
 */
public record Cluster(SparkSession session, @Nullable Integer parallelism) {
    /** How many tasks to plan for now. It changes as executors come and go. */
    public int tasks() {
        return parallelism == null ? session.sparkContext().defaultParallelism() : parallelism;
    }

    public void requireRunning() {
        if (session.sparkContext().isStopped()) {
            throw new PipelineException("its Spark session has been stopped.");
        }
    }
}
