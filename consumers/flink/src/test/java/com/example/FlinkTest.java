package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tidewater.flink.FlinkEngine;
import dev.tidewater.flink.FlinkTables;
import dev.tidewater.iceberg.IcebergCatalog;
import java.nio.file.Path;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlinkTest {
    @Test
    void writesATableThatFlinkSqlReads(@TempDir Path directory) throws Exception {
        Clicks clicks = new Clicks();
        clicks.produce();
        IcebergCatalog lake = IcebergCatalog.local(directory);

        FlinkEngine.local().run(clicks.into(lake));

        clicks.assertAllAreIn(lake);
        TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inBatchMode());
        tables.getConfig().set("jobmanager.bind-host", "127.0.0.1").set("rest.bind-address", "127.0.0.1");
        FlinkTables.register(tables, "lake", lake);
        try (CloseableIterator<Row> rows = tables.executeSql("SELECT count(DISTINCT user_id) FROM lake.db.clicks")
                .collect()) {
            assertEquals(clicks.expectedRows(), rows.next().getField(0));
        }
    }
}
