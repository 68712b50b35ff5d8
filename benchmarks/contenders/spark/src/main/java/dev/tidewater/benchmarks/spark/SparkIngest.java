package dev.tidewater.benchmarks.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.from_json;

import dev.tidewater.benchmarks.contender.Workload;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Structured Streaming's Kafka source and {@code from_json} into Iceberg's Spark sink. It takes the whole topic as one
 * micro-batch, which is its fastest way, and so commits less often than the others.
 */
public final class SparkIngest {
    private SparkIngest() {}

    /** Takes a {@link Workload}. */
    public static void main(String[] args) throws Exception {
        Workload workload = Workload.fromArguments(args);
        SparkSession spark = session(workload);
        String table = Workload.CATALOG + "." + Workload.TABLE;

        DataStreamReader source = spark.readStream()
                .format("kafka")
                .option("kafka.bootstrap.servers", workload.servers())
                .option("subscribe", workload.topic())
                .option("startingOffsets", "earliest")
                .option("minPartitions", Workload.PARALLELISM);
        Workload.CONSUMER_TUNING.forEach((name, value) -> source.option("kafka." + name, value));

        source.load()
                .select(from_json(
                                col("value").cast("string"), spark.table(table).schema())
                        .as("message"))
                .select("message.*")
                .writeStream()
                .format("iceberg")
                .trigger(Trigger.AvailableNow())
                .option(
                        "checkpointLocation",
                        workload.directory().resolve("checkpoints").toString())
                .option("fanout-enabled", !workload.partitioning().isEmpty())
                .toTable(table)
                .awaitTermination();
        System.exit(0);
    }

    private static SparkSession session(Workload workload) {
        String catalog = "spark.sql.catalog." + Workload.CATALOG;
        SparkSession.Builder builder = SparkSession.builder()
                .master("local[" + Workload.PARALLELISM + "]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.shuffle.partitions", Workload.PARALLELISM)
                .config(
                        "spark.sql.warehouse.dir",
                        workload.directory().resolve("spark").toString())
                .config(catalog, "org.apache.iceberg.spark.SparkCatalog");
        Workload.catalogProperties(workload.directory())
                .forEach((name, value) -> builder.config(catalog + "." + name, value));
        return builder.getOrCreate();
    }
}
