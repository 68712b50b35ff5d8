package dev.tidewater.spark;

import org.apache.spark.sql.SparkSession;

/** The one session of all tests. */
public final class TestSession {
    public static final SparkSession SPARK = SparkSession.builder()
            // Up to three attempts of a task, as on a cluster.
            .master("local[4,3]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", false)
            // The harder case: Kryo cannot read records or immutable collections.
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.session.timeZone", "America/Los_Angeles")
            .config("spark.sql.warehouse.dir", "target/spark-warehouse")
            .getOrCreate();

    private TestSession() {}
}
