package dev.tidewater.flink.internal.catalog;

import dev.tidewater.PipelineException;
import java.util.List;
import java.util.Optional;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsLimitPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.iceberg.flink.source.IcebergTableSource;

/** Refuses a scan that reads a {@code time}, whose microseconds Iceberg's reader would drop. */
final class TimeGuard
        implements ScanTableSource,
                SupportsProjectionPushDown,
                SupportsFilterPushDown,
                SupportsLimitPushDown,
                SupportsSourceWatermark {
    private static final String CONSENT = "time-in-millis";

    private final IcebergTableSource scan;
    private final String table;
    private DataType row;

    private TimeGuard(IcebergTableSource scan, String table, DataType row) {
        this.scan = scan;
        this.table = table;
        this.row = row;
    }

    static DynamicTableSource around(IcebergTableSource scan, DynamicTableFactory.Context table) {
        DataType row = table.getPhysicalRowDataType();
        return timeIn(row).isEmpty()
                        || Boolean.parseBoolean(
                                table.getCatalogTable().getOptions().get(CONSENT))
                ? scan
                : new TimeGuard(scan, table.getObjectIdentifier().asSummaryString(), row);
    }

    // Flink also asks for this before it has pushed the projection down, so the check comes later.
    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        DataStreamScanProvider rows = (DataStreamScanProvider) scan.getScanRuntimeProvider(context);
        return new DataStreamScanProvider() {
            @Override
            public DataStream<RowData> produceDataStream(ProviderContext ids, StreamExecutionEnvironment environment) {
                timeIn(row).ifPresent(column -> {
                    throw new PipelineException("Column '" + column + "' of " + table + " holds times, and Flink would"
                            + " drop their microseconds. Leave it out of the query, or accept that with the hint"
                            + " /*+ OPTIONS('" + CONSENT + "'='true') */ after the table's name.");
                });
                return rows.produceDataStream(ids, environment);
            }

            @Override
            public boolean isBounded() {
                return rows.isBounded();
            }

            @Override
            public Optional<Integer> getParallelism() {
                return rows.getParallelism();
            }
        };
    }

    @Override
    public void applyProjection(int[][] fields, DataType produced) {
        scan.applyProjection(fields, produced);
        row = produced;
    }

    @Override
    public boolean supportsNestedProjection() {
        return scan.supportsNestedProjection();
    }

    @Override
    public Result applyFilters(List<ResolvedExpression> filters) {
        return scan.applyFilters(filters);
    }

    @Override
    public void applyLimit(long limit) {
        scan.applyLimit(limit);
    }

    @Override
    public void applySourceWatermark() {
        scan.applySourceWatermark();
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return scan.getChangelogMode();
    }

    @Override
    public DynamicTableSource copy() {
        return new TimeGuard((IcebergTableSource) scan.copy(), table, row);
    }

    @Override
    public String asSummaryString() {
        return scan.asSummaryString();
    }

    private static Optional<String> timeIn(DataType row) {
        return ((RowType) row.getLogicalType())
                .getFields().stream()
                        .filter(field -> LogicalTypeChecks.hasNested(
                                field.getType(), type -> type.is(LogicalTypeRoot.TIME_WITHOUT_TIME_ZONE)))
                        .map(RowType.RowField::getName)
                        .findFirst();
    }
}
