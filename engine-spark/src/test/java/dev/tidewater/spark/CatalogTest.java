package dev.tidewater.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Catalog;
import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogTest {
    private final SparkSession spark = TestSession.SPARK.newSession();
    private final MemorySource users = MemorySource.of(Schemas.parse("id long, name string"));

    @TempDir
    private Path directory;

    @Test
    void sqlJoinsAFlowWithATableAndAPipelineWritesTheResult() {
        Catalog lake = IcebergCatalog.local(directory);
        users.append("a", 1L, "Ada");
        users.append("a", 2L, "Bo");
        EmbeddedEngine.create().run(loadUsers(lake));
        MemorySource topic = MemorySource.of(Schemas.parse("user_id long, url string"));
        topic.append("a", 2L, "/home");
        topic.append("a", 3L, "/lost");
        Flow clicks = Pipeline.named("clicks").read(topic);

        SparkTables.register(spark, "lake", lake);
        SparkTables.read(spark, clicks).createOrReplaceTempView("clicks");
        Dataset<Row> joined = spark.sql("SELECT url, name FROM clicks JOIN lake.db.users ON user_id = id");
        Pipeline save =
                Pipeline.named("visits").read(SparkTables.source(joined)).write(lake.table("db.visits"));
        SparkEngine.on(spark).run(save);

        assertThat(query("SELECT * FROM lake.db.visits")).containsExactly("/home,Bo");
        assertThat(query("SHOW TABLES IN lake.db")).containsExactlyInAnyOrder("db,users,false", "db,visits,false");
    }

    @Test
    void sqlSeesEachCommitAtOnceAlsoInMetadataTablesAndCanWrite() {
        Catalog lake = IcebergCatalog.local(directory);
        SparkTables.register(spark, "lake", lake);
        for (long id = 1; id <= 2; id++) {
            users.append("a", id, "user " + id);
            SparkEngine.on(spark).run(loadUsers(lake));

            assertThat(query("SELECT max(name) FROM lake.db.users")).containsExactly("user " + id);
            assertThat(query("SELECT sum(record_count) FROM lake.db.users.files"))
                    .containsExactly("" + id);
        }

        spark.sql("INSERT INTO lake.db.users VALUES (9, 'by SQL')");
        users.append("a", 3L, "user 3");
        EmbeddedEngine.create().run(loadUsers(lake));

        assertThat(query("SELECT id FROM lake.db.users ORDER BY id")).containsExactly("1", "2", "3", "9");
    }

    @Test
    void aJdbcCatalogWorksUnderAnotherNameAndShowsNoSecret() {
        Catalog lake = IcebergCatalog.of(
                "prod",
                Map.of(
                        "type",
                        "jdbc",
                        "uri",
                        "jdbc:sqlite:" + directory.resolve("catalog.db"),
                        "warehouse",
                        directory.toString(),
                        "credential",
                        "hunter2"));
        users.append("a", 1L, "Ada");
        SparkEngine.on(spark).run(loadUsers(lake));

        SparkTables.register(spark, "lake", lake);

        assertThat(query("SELECT name FROM lake.db.users")).containsExactly("Ada");
        assertThat(spark.conf().getAll().toString() + query("EXPLAIN EXTENDED SELECT * FROM lake.db.users"))
                .contains("spark.sql.catalog.lake", "BatchScan")
                .doesNotContain("hunter2");
    }

    @Test
    void aCatalogThatCannotBeOpenedIsNamedWithoutItsSecrets() {
        Map<String, String> properties =
                Map.of("type", "jdbc", "uri", "jdbc:none:db?password=hunter2", "warehouse", directory.toString());
        SparkTables.register(spark, "lake", IcebergCatalog.of("lake", properties));

        assertThatThrownBy(() -> query("SHOW TABLES IN lake.db"))
                .satisfies(
                        error -> assertThat(ExceptionUtils.getStackTrace(error)).doesNotContain("hunter2"))
                .hasMessageStartingWith("Spark cannot open Iceberg catalog lake: ")
                .hasMessageContaining("No suitable driver");
    }

    @Test
    void aNameIsGivenToOneCatalogOnly() {
        SparkTables.register(spark, "lake", IcebergCatalog.local(directory));
        SparkTables.register(spark, "lake", IcebergCatalog.local(directory));

        assertThatThrownBy(() -> SparkTables.register(spark, "lake", IcebergCatalog.local(directory.resolve("other"))))
                .hasMessage("This Spark session already has another catalog named 'lake'");
        assertThatThrownBy(() -> SparkTables.register(spark, "lake.uri", IcebergCatalog.local(directory)))
                .hasMessageContaining("has only letters");
    }

    private Pipeline loadUsers(Catalog lake) {
        return Pipeline.named("users").read(users).write(lake.table("db.users"));
    }

    private List<String> query(String sql) {
        return spark.sql(sql).collectAsList().stream()
                .map(row -> row.mkString(","))
                .toList();
    }
}
