package dev.tidewater.spark;

import dev.tidewater.Catalog;
import dev.tidewater.Flow;
import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.spark.internal.RegisteredCatalog;
import dev.tidewater.spark.internal.TableHandle;
import dev.tidewater.spark.internal.dataset.DatasetRows;
import dev.tidewater.spark.internal.flow.FlowTable;
import java.util.Objects;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Connects Tidewater to Spark's Datasets and SQL, for joins, windows and aggregates.
 *
 * <pre>{@code
 * SparkTables.register(spark, "lake", lake);
 * SparkTables.read(spark, Pipeline.named("clicks").read(topic)).createOrReplaceTempView("clicks");
 * Dataset<Row> joined = spark.sql("SELECT c.url, u.name FROM clicks c JOIN lake.db.users u ON c.user_id = u.id");
 * SparkEngine.on(spark).run(Pipeline.named("joined").read(SparkTables.source(joined)).write(lake.table("db.joined")));
 * }</pre>
 */
public final class SparkTables {
    private SparkTables() {}

    /**
     * Makes a catalog's tables available to SQL as {@code name.db.table}, through Iceberg's own connector for Spark.
     * The catalog's properties stay out of the session's settings.
     *
     * @throws PipelineException if it is not an Iceberg catalog, or the session has another catalog of that name
     */
    public static void register(SparkSession spark, String name, Catalog catalog) {
        RegisteredCatalog.register(spark, name, catalog);
    }

    /**
     * A batch Dataset as the source of a pipeline that a {@link SparkEngine} runs. It is committed once or not at all,
     * and every run writes it again.
     *
     * @throws PipelineException if the Dataset is streaming, or has a type that Iceberg lacks
     */
    public static Source source(Dataset<?> rows) {
        if (rows.isStreaming()) {
            throw new PipelineException("A streaming Dataset keeps its position in Spark's checkpoint. Give it a"
                    + " directory that lasts: SparkTables.source(rows, checkpointLocation)");
        }
        return new DatasetRows(rows.toDF(), null);
    }

    /**
     * A streaming Dataset as the source of a pipeline that a {@link SparkEngine} runs. Each micro-batch is committed
     * exactly once, provided that the Dataset's own sources can replay it. A checkpoint that is lost, or does not match
     * the destination, stops the pipeline.
     *
     * @param checkpointLocation a directory for this pipeline alone, as Structured Streaming takes it
     * @throws PipelineException if the Dataset is not streaming, or has a type that Iceberg lacks
     */
    public static Source source(Dataset<?> rows, String checkpointLocation) {
        if (!rows.isStreaming()) {
            throw new PipelineException("A batch Dataset has no checkpoint: use SparkTables.source(rows)");
        }
        return new DatasetRows(rows.toDF(), Objects.requireNonNull(checkpointLocation, "checkpointLocation"));
    }

    /**
     * A flow as a batch Dataset, of what its source holds when a query over it is planned. It stores no position.
     *
     * @throws PipelineException if a step does not fit its input
     */
    public static Dataset<Row> read(SparkSession spark, Flow flow) {
        try (TableHandle table = new TableHandle(new FlowTable(spark, flow))) {
            return spark.read()
                    .format(TableHandle.FORMAT)
                    .options(table.options())
                    .load();
        }
    }

    /**
     * A flow as a streaming Dataset. Its offsets are kept in the query's checkpoint and nowhere else.
     *
     * @throws PipelineException if a step does not fit its input
     */
    public static Dataset<Row> stream(SparkSession spark, Flow flow) {
        try (TableHandle table = new TableHandle(new FlowTable(spark, flow))) {
            return spark.readStream()
                    .format(TableHandle.FORMAT)
                    .options(table.options())
                    .load();
        }
    }
}
