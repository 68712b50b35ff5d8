package dev.tidewater.flink;

import dev.tidewater.Catalog;
import dev.tidewater.Flow;
import dev.tidewater.Source;
import dev.tidewater.flink.internal.catalog.RegisteredCatalog;
import dev.tidewater.flink.internal.flow.EventTime;
import dev.tidewater.flink.internal.flow.FlowSource;
import dev.tidewater.flink.internal.table.TableRows;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * Connects Tidewater to Flink's Table API and SQL, for joins, windows and aggregates.
 *
 * <pre>{@code
 * FlinkTables.register(tables, "lake", lake);
 * tables.createTemporaryView("clicks", FlinkTables.read(tables, Pipeline.named("clicks").read(topic)));
 * Table joined = tables.sqlQuery("SELECT c.url, u.name FROM clicks c JOIN lake.db.users u ON c.user_id = u.id");
 * FlinkEngine.on(env).run(Pipeline.named("joined").read(FlinkTables.source(tables, joined)).write(lake.table("db.joined")));
 * }</pre>
 */
public final class FlinkTables {
    private FlinkTables() {}

    /**
     * Makes a catalog's tables available to SQL as {@code name.db.table}, through Iceberg's own connector for Flink.
     *
     * @throws dev.tidewater.PipelineException if it is not an Iceberg catalog, or cannot be opened
     */
    public static void register(TableEnvironment tables, String name, Catalog catalog) {
        RegisteredCatalog.register(tables, name, catalog);
    }

    /**
     * A table as the source of a pipeline that a {@link FlinkEngine} runs. A bounded table is committed once or not at
     * all, and every run writes it again. An unbounded one is committed at each of Flink's checkpoints. A table that
     * updates or deletes its rows is refused when the pipeline starts.
     */
    public static Source source(StreamTableEnvironment tables, Table table) {
        return new TableRows(tables, table);
    }

    /**
     * A flow as a bounded table, of what its source holds when a query over it starts. It stores no position.
     *
     * @throws dev.tidewater.PipelineException if a step does not fit its input
     */
    public static Table read(StreamTableEnvironment tables, Flow flow) {
        return tables.fromDataStream(FlowSource.rows(tables, flow, true, WatermarkStrategy.noWatermarks()));
    }

    /**
     * A flow as an unbounded table. Its offsets are kept in Flink's checkpoints and nowhere else.
     *
     * @throws dev.tidewater.PipelineException if a step does not fit its input
     */
    public static Table stream(StreamTableEnvironment tables, Flow flow) {
        return tables.fromDataStream(FlowSource.rows(tables, flow, false, WatermarkStrategy.noWatermarks()));
    }

    /**
     * As {@link #stream(StreamTableEnvironment, Flow)}, with one more column, {@code rowtime}: the time attribute that
     * windows need.
     *
     * @param eventTime the timestamp column that it copies, to the millisecond
     * @param disorder how far a row may lag behind earlier rows of its own split without being late
     */
    public static Table stream(StreamTableEnvironment tables, Flow flow, String eventTime, Duration disorder) {
        EventTime time = EventTime.of(flow, eventTime, disorder);
        return tables.fromDataStream(
                FlowSource.rows(tables, flow, false, time.watermarks(tables)), time.timeAttribute());
    }
}
