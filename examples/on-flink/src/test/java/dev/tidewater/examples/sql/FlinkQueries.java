package dev.tidewater.examples.sql;

import dev.tidewater.flink.FlinkTables;
import dev.tidewater.iceberg.IcebergCatalog;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/** Lets the integration tests, which do not compile against Flink, read tables with Flink SQL. */
final class FlinkQueries {
    private FlinkQueries() {}

    /** Takes the warehouse of the catalog {@code lake}, a query of one string column, and a file for its rows. */
    public static void main(String[] args) throws Exception {
        Configuration settings = new Configuration();
        List.of(
                        "rest.address",
                        "rest.bind-address",
                        "jobmanager.bind-host",
                        "taskmanager.host",
                        "taskmanager.bind-host")
                .forEach(key -> settings.setString(key, "127.0.0.1"));
        settings.setString("table.exec.iceberg.infer-source-parallelism", "false");
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.newInstance()
                .inBatchMode()
                .withConfiguration(settings)
                .build());
        FlinkTables.register(tables, "lake", IcebergCatalog.local(Path.of(args[0])));
        List<String> lines = new ArrayList<>();
        try (CloseableIterator<Row> rows = tables.executeSql(args[1]).collect()) {
            rows.forEachRemaining(row -> lines.add(row.getFieldAs(0)));
        }
        Files.write(Path.of(args[2]), lines);
        // Flink's cluster may leave threads behind.
        System.exit(0);
    }
}
