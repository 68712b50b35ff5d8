package dev.tidewater.benchmarks.tidewaterflink;

import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.benchmarks.tidewater.EmbeddedJobs;
import dev.tidewater.flink.FlinkEngine;

/** Tidewater on Flink, on its defaults: a local cluster with a subtask for each core, as Flink SQL has. */
public final class FlinkEngineIngest {
    private FlinkEngineIngest() {}

    /** Takes a {@link Workload}. */
    public static void main(String[] args) {
        FlinkEngine.local().run(EmbeddedJobs.pipeline(args));
    }
}
