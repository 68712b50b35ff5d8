package dev.tidewater.flink.internal.flow;

import dev.tidewater.BadRecordException;
import dev.tidewater.Flow;
import dev.tidewater.PipelineException;
import dev.tidewater.flink.internal.job.Report;
import dev.tidewater.flink.internal.job.RunFailure;
import dev.tidewater.spi.engine.Failures;
import dev.tidewater.value.Names;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.table.data.RowData;
import org.apache.iceberg.types.Types;

/**
 * The column that tells when a row happened. Flink keeps a watermark for each split, so the rows of one that is read
 * later than the others are not late.
 */
public record EventTime(String flow, String column, int index, boolean zoned, Duration disorder)
        implements Serializable {
    private static final String ROWTIME = "rowtime";
    private static final int ANY_PRECISION = 9;

    public static EventTime of(Flow flow, String column, Duration disorder) {
        try {
            List<Types.NestedField> columns = flow.schema().columns();
            int index = Names.indexOf(columns, column);
            if (index != Names.ABSENT && columns.get(index).type() instanceof Types.TimestampType micros) {
                return new EventTime(flow.name(), column, index, micros.shouldAdjustToUTC(), disorder);
            }
            if (index != Names.ABSENT && columns.get(index).type() instanceof Types.TimestampNanoType nanos) {
                return new EventTime(flow.name(), column, index, nanos.shouldAdjustToUTC(), disorder);
            }
            throw new PipelineException("there is no timestamp column '" + column + "' to take the event time from");
        } catch (RuntimeException e) {
            throw Failures.cannotStart(flow.name(), e);
        }
    }

    public WatermarkStrategy<RowData> watermarks(StreamTableEnvironment tables) {
        WatermarkStrategy<RowData> strategy = WatermarkStrategy.<RowData>forBoundedOutOfOrderness(disorder)
                .withTimestampAssigner((row, none) -> millis(row));
        Duration idle = tables.getConfig().get(ExecutionConfigOptions.TABLE_EXEC_SOURCE_IDLE_TIMEOUT);
        return idle.isZero() ? strategy : strategy.withIdleness(idle);
    }

    public org.apache.flink.table.api.Schema timeAttribute() {
        return org.apache.flink.table.api.Schema.newBuilder()
                .columnByMetadata(ROWTIME, zoned ? DataTypes.TIMESTAMP_LTZ(3) : DataTypes.TIMESTAMP(3))
                .watermark(ROWTIME, "SOURCE_WATERMARK()")
                .build();
    }

    private long millis(RowData row) {
        if (row.isNullAt(index)) {
            throw RunFailure.unlessTransient(
                    flow,
                    new BadRecordException("field '" + column + "' is null, so the row has no event time"),
                    Report.NONE);
        }
        return row.getTimestamp(index, ANY_PRECISION).getMillisecond();
    }
}
