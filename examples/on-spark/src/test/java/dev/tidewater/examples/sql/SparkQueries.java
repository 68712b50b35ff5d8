package dev.tidewater.examples.sql;

import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.spark.SparkTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;

/** Lets the integration tests, which do not compile against Spark, read tables with Spark SQL. */
final class SparkQueries {
    private SparkQueries() {}

    /** Takes the warehouse of the catalog {@code lake}, a query of one string column, and a file for its rows. */
    public static void main(String[] args) throws IOException {
        try (SparkSession spark = SparkSession.builder()
                .master("local[2]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .getOrCreate()) {
            SparkTables.register(spark, "lake", IcebergCatalog.local(Path.of(args[0])));
            Files.write(
                    Path.of(args[2]), spark.sql(args[1]).as(Encoders.STRING()).collectAsList());
        }
    }
}
