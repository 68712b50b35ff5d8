package dev.tidewater.cli.spark;

import dev.tidewater.cli.Main;
import dev.tidewater.spark.SparkEngine;
import org.apache.spark.sql.SparkSession;

/** Runs a pipeline file on the cluster that {@code spark-submit} names. */
public final class SparkJob {
    private SparkJob() {}

    /** Takes what would follow {@code tidewater run}. */
    public static void main(String[] args) {
        int code = Main.run(() -> SparkEngine.on(SparkSession.builder().getOrCreate()), args);
        SparkSession.getDefaultSession().foreach(session -> {
            session.stop();
            return session;
        });
        // YARN takes any exit of a driver for a failure, so success returns.
        if (code != 0) {
            System.exit(code);
        }
    }
}
