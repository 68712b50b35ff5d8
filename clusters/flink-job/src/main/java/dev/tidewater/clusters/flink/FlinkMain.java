package dev.tidewater.clusters.flink;

import dev.tidewater.clusters.MainJob;
import dev.tidewater.flink.FlinkEngine;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs the main job on the cluster that {@code flink run} names. */
public final class FlinkMain {
    private FlinkMain() {}

    /** Takes the arguments of {@link MainJob}. */
    public static void main(String[] args) {
        MainJob.run(FlinkEngine.on(StreamExecutionEnvironment.getExecutionEnvironment()), args);
    }
}
