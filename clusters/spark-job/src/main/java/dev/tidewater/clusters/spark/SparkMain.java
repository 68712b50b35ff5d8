package dev.tidewater.clusters.spark;

import dev.tidewater.clusters.MainJob;
import dev.tidewater.spark.SparkEngine;
import org.apache.spark.sql.SparkSession;

/** Runs the main job on the cluster that {@code spark-submit} names. */
public final class SparkMain {
    private SparkMain() {}

    /** Takes the arguments of {@link MainJob}. */
    public static void main(String[] args) {
        try (SparkSession spark = SparkSession.builder().getOrCreate()) {
            MainJob.run(SparkEngine.on(spark), args);
        }
    }
}
