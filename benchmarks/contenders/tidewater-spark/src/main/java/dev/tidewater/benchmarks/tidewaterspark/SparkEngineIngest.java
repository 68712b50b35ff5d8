package dev.tidewater.benchmarks.tidewaterspark;

import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.benchmarks.tidewater.EmbeddedJobs;
import dev.tidewater.spark.SparkEngine;

/** Tidewater on Spark, on its defaults: a local session with a task for each core, as Spark's own job has. */
public final class SparkEngineIngest {
    private SparkEngineIngest() {}

    /** Takes a {@link Workload}. */
    public static void main(String[] args) {
        SparkEngine.local().run(EmbeddedJobs.pipeline(args));
    }
}
