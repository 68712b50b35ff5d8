package dev.tidewater.benchmarks.spark;

import static org.apache.spark.sql.avro.functions.from_avro;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.from_json;

import dev.tidewater.benchmarks.contender.EventSchemas;
import dev.tidewater.benchmarks.contender.Steps;
import dev.tidewater.benchmarks.contender.Workload;
import java.util.HashMap;
import java.util.Map;
import java.util.TimeZone;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.jdbc.JdbcDialects;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Spark's own sources and sinks, and Iceberg's. Ingest is Structured Streaming with the whole topic as one micro-batch,
 * which is its fastest way, and so commits less often than the others. The other jobs are batch queries, which write to
 * Kafka at least once.
 */
public final class SparkJobs {
    private static final String TABLE = Workload.CATALOG + "." + Workload.TABLE;

    /** Enough for statements of over a megabyte, which the stand-in's socket passes on without reading them. */
    private static final int JDBC_BATCH_ROWS = 50_000;

    private final Workload workload;
    private final SparkSession spark;

    private SparkJobs(Workload workload) {
        this.workload = workload;
        this.spark = session(workload);
    }

    /** Takes a {@link Workload}. */
    public static void main(String[] args) throws Exception {
        new SparkJobs(Workload.fromArguments(args)).run();
        System.exit(0);
    }

    private void run() throws Exception {
        switch (workload.job()) {
            case KAFKA_TO_ICEBERG -> ingest(json());
            case KAFKA_TO_FILES ->
                rows(topic(), json())
                        .write()
                        .option("compression", "zstd")
                        .option("parquet.compression.codec.zstd.level", 1)
                        .parquet(workload.address());
            case PARQUET_TO_ICEBERG -> append(files().parquet(workload.input()));
            case SINGLESTORE_TO_ICEBERG -> append(selected());
            case AVRO_TO_ICEBERG -> ingest(from_avro(col("value"), EventSchemas.avro()));
            case ICEBERG_TO_SINGLESTORE -> insert(table());
            case CSV_TO_ICEBERG -> append(files().option("header", true).csv(workload.input()));
            case JSON_TO_ICEBERG -> append(files().json(workload.input()));
            case ICEBERG_TO_KAFKA -> produce(table().selectExpr("to_json(struct(*)) AS value"));
            case KAFKA_TO_KAFKA -> produce(topic().select("value"));
            default -> throw new IllegalArgumentException("Spark has no job " + workload.job());
        }
    }

    private Dataset<Row> topic() {
        return spark.read().format("kafka").options(consuming()).load();
    }

    private Column json() {
        return from_json(
                col("value").cast("string"),
                spark.table(TABLE).drop(Steps.COLUMN).schema());
    }

    private Dataset<Row> rows(Dataset<Row> messages, Column message) {
        // Otherwise Spark pushes the filter below the projection, and parses each message twice.
        Column once = workload.steps().filters() ? explode(array(message)) : message;
        messages.select(once.as("message")).select("message.*").createOrReplaceTempView("messages");
        return spark.sql(workload.steps().query("messages"));
    }

    private Dataset<Row> selected() {
        JdbcDialects.registerDialect(new SingleStoreDialect());
        return spark.read()
                .format("jdbc")
                .option("url", workload.address())
                .option("dbtable", Workload.TABLE)
                .option("fetchsize", JDBC_BATCH_ROWS)
                .option("partitionColumn", Workload.SPLIT_COLUMN)
                .option("lowerBound", 0)
                .option("upperBound", 1000)
                .option("numPartitions", Workload.PARALLELISM)
                .load();
    }

    private void ingest(Column message) throws Exception {
        rows(spark.readStream().format("kafka").options(consuming()).load(), message)
                .writeStream()
                .format("iceberg")
                .trigger(Trigger.AvailableNow())
                .option(
                        "checkpointLocation",
                        workload.directory().resolve("checkpoints").toString())
                .option("fanout-enabled", fanout())
                .toTable(TABLE)
                .awaitTermination();
    }

    private Dataset<Row> table() {
        return spark.read().option("split-size", Workload.SPLIT_BYTES).table(TABLE);
    }

    /** One transaction for each core, of inserts with many rows each. */
    private void insert(Dataset<Row> rows) {
        // The driver writes timestamps in the JVM's zone.
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
        JdbcDialects.registerDialect(new SingleStoreDialect());
        rows.write()
                .format("jdbc")
                .option("url", workload.address() + "&rewriteBatchedStatements=true")
                .option("dbtable", Workload.TABLE)
                .option("batchsize", JDBC_BATCH_ROWS)
                .option("numPartitions", Workload.PARALLELISM)
                .option("isolationLevel", "READ_COMMITTED")
                .mode(SaveMode.Append)
                .save();
    }

    private String fanout() {
        return Boolean.toString(!workload.partitioning().isEmpty());
    }

    private DataFrameReader files() {
        return spark.read().schema(spark.table(TABLE).schema());
    }

    private void append(Dataset<Row> rows) throws Exception {
        rows.writeTo(TABLE).option("fanout-enabled", fanout()).append();
    }

    private void produce(Dataset<Row> values) {
        values.write()
                .format("kafka")
                .options(kafka(Workload.PRODUCER_TUNING))
                .option("topic", workload.address())
                .save();
    }

    private Map<String, String> consuming() {
        Map<String, String> options = kafka(Workload.CONSUMER_TUNING);
        options.put("subscribe", workload.input());
        options.put("startingOffsets", "earliest");
        options.put("minPartitions", Integer.toString(Workload.PARALLELISM));
        return options;
    }

    private Map<String, String> kafka(Map<String, String> tuning) {
        Map<String, String> options = new HashMap<>(Map.of("kafka.bootstrap.servers", workload.servers()));
        tuning.forEach((name, value) -> options.put("kafka." + name, value));
        return options;
    }

    private static SparkSession session(Workload workload) {
        String catalog = "spark.sql.catalog." + Workload.CATALOG;
        SparkSession.Builder builder = SparkSession.builder()
                .master("local[" + Workload.PARALLELISM + "]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
                .config("spark.sql.shuffle.partitions", Workload.PARALLELISM)
                .config(
                        "spark.sql.warehouse.dir",
                        workload.directory().resolve("spark").toString())
                .config(catalog, "org.apache.iceberg.spark.SparkCatalog");
        Workload.catalogProperties(workload.catalogDirectory())
                .forEach((name, value) -> builder.config(catalog + "." + name, value));
        return builder.getOrCreate();
    }
}
