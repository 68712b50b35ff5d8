package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.spark.SparkEngine;
import dev.tidewater.spark.SparkTables;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkTest {
    @Test
    void writesATableThatSparkSqlReads(@TempDir Path directory) throws IOException {
        Clicks clicks = new Clicks();
        clicks.produce();
        IcebergCatalog lake = IcebergCatalog.local(directory);
        SparkEngine engine = SparkEngine.local();

        engine.run(clicks.into(lake));

        clicks.assertAllAreIn(lake);
        SparkSession spark = engine.session();
        SparkTables.register(spark, "lake", lake);
        assertEquals(
                clicks.expectedRows(),
                spark.sql("SELECT count(DISTINCT user_id) FROM lake.db.clicks")
                        .first()
                        .getLong(0));
    }
}
