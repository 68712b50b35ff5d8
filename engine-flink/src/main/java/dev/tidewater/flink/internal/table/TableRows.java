package dev.tidewater.flink.internal.table;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.engine.EngineRows;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** A Flink table as a source. Only its type travels to the tasks. */
public final class TableRows extends EngineRows {
    private static final long serialVersionUID = 1L;

    private final transient @Nullable StreamTableEnvironment tables;
    private final transient @Nullable Table table;
    private final RowType type;

    public TableRows(StreamTableEnvironment tables, Table table) {
        this.tables = tables;
        this.table = table;
        type = (RowType) table.getResolvedSchema().toSourceRowDataType().getLogicalType();
    }

    @Override
    public Schema schema() {
        return IcebergTypes.schemaOf(type);
    }

    @Override
    public String toString() {
        return "Flink table (" + String.join(", ", type.getFieldNames()) + ")";
    }

    RowType type() {
        return type;
    }

    /** Plans the table's query, and leaves nothing behind for the user's own {@code execute()} to run. */
    DataStream<RowData> plan() {
        if (tables == null || table == null) {
            throw new PipelineException(this + " can be read only in the program that made it");
        }
        try {
            DataStream<RowData> rows = tables.toDataStream(
                    table, table.getResolvedSchema().toSourceRowDataType().toInternal());
            rows.getExecutionEnvironment().getTransformations().remove(rows.getTransformation());
            return rows;
        } catch (TableException e) {
            String[] refusal = String.valueOf(e.getMessage()).split(" changes which is produced by node ", 2);
            if (refusal.length < 2) {
                throw e;
            }
            throw new PipelineException(
                    this + " is an updating table, because of its " + refusal[1].split("\\(", 2)[0]
                            + ", and a pipeline takes inserts only. Run a bounded query in batch mode, or aggregate"
                            + " over windows.",
                    e);
        }
    }
}
