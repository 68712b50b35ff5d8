package dev.tidewater.examples.flink;

import static java.util.stream.Collectors.joining;

import dev.tidewater.Catalog;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.examples.Host;
import dev.tidewater.flink.FlinkTables;
import java.io.PrintStream;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;

/** Flink SQL, on a small cluster in this JVM. */
public final class FlinkHost implements Host {
    private static final String LOOPBACK = "127.0.0.1";

    @Override
    public void query(String name, Catalog catalog, Map<String, Source> views, String sql, PrintStream out) {
        Configuration onLoopback = new Configuration()
                .set(RestOptions.ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK);
        StreamTableEnvironment tables = StreamTableEnvironment.create(
                StreamExecutionEnvironment.createLocalEnvironment(onLoopback), EnvironmentSettings.inBatchMode());
        FlinkTables.register(tables, name, catalog);
        views.forEach((view, source) -> tables.createTemporaryView(
                view, FlinkTables.read(tables, Pipeline.named(view).read(source))));
        out.printf("%nFlink SQL> %s%n", sql);
        tables.executeSql(sql).collect().forEachRemaining(row -> out.println("  " + fields(row)));
    }

    private static String fields(Row row) {
        return IntStream.range(0, row.getArity())
                .mapToObj(i -> String.valueOf(row.getField(i)))
                .collect(joining(" | "));
    }
}
