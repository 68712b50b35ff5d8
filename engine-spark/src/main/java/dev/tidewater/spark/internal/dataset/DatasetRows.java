package dev.tidewater.spark.internal.dataset;

import dev.tidewater.spark.internal.types.SparkTypes;
import dev.tidewater.spi.engine.EngineRows;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** A Dataset as a source. Only its schema travels to the executors. */
public final class DatasetRows extends EngineRows {
    private static final long serialVersionUID = 1L;

    private final Schema schema;
    private final transient @Nullable Dataset<Row> rows;
    private final transient @Nullable String checkpointLocation;

    public DatasetRows(Dataset<Row> rows, @Nullable String checkpointLocation) {
        schema = SparkTypes.toIceberg(rows.schema());
        this.rows = rows;
        this.checkpointLocation = checkpointLocation;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    Dataset<Row> rows() {
        return Objects.requireNonNull(rows, "A Dataset can be run only in the JVM that made it");
    }

    /** Null for a batch. */
    @Nullable
    String checkpointLocation() {
        return checkpointLocation;
    }

    @Override
    public String toString() {
        return "a Spark Dataset";
    }
}
