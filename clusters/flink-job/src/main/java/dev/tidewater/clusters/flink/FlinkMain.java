package dev.tidewater.clusters.flink;

import dev.tidewater.Catalog;
import dev.tidewater.Pipeline;
import dev.tidewater.RunResult;
import dev.tidewater.clusters.MainJob;
import dev.tidewater.flink.FlinkEngine;
import dev.tidewater.flink.FlinkTables;
import java.nio.file.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/** Runs the main job on the cluster that {@code flink run} names. */
public final class FlinkMain {
    private FlinkMain() {}

    /** Takes the arguments of {@link MainJob}. */
    public static void main(String[] args) {
        StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
        MainJob.run(FlinkEngine.on(environment), args);
        copyThroughSql(environment, new MainJob(args[0], Path.of(args[1])).lake());
    }

    // The bridges meet a cluster's class loaders nowhere else.
    private static void copyThroughSql(StreamExecutionEnvironment environment, Catalog lake) {
        StreamTableEnvironment tables = StreamTableEnvironment.create(environment);
        FlinkTables.register(tables, "lake", lake);
        Table sample = tables.sqlQuery("SELECT * FROM lake." + MainJob.TABLE + " WHERE n < 100");
        RunResult copied = FlinkEngine.on(environment)
                .run(Pipeline.named("sample")
                        .read(FlinkTables.source(tables, sample))
                        .write(lake.table("db.sample")));
        if (copied.rowsWritten() != 100) {
            throw new IllegalStateException("Flink's SQL should have found 100 rows: " + copied);
        }
    }
}
