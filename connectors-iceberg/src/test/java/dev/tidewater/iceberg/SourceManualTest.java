package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Catalog;
import dev.tidewater.Flow;
import dev.tidewater.Pipeline;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of the manual's page on the source. */
class SourceManualTest {
    @TempDir
    Path directory;

    @Test
    void theExamplesRunAndPrintWhatThePageSays() {
        Catalog lake = IcebergCatalog.local(directory);
        MemorySource iris = MemorySource.of(Schemas.parse("sepal_length double, petal_length double, species string"));
        iris.append("a", 5.1, 1.4, "Iris-setosa");
        iris.append("a", 6.3, 6.0, "Iris-virginica");
        EmbeddedEngine.create().run(Pipeline.named("load").read(iris).write(lake.table("db.iris")));

        Pipeline virginica = Pipeline.named("virginica")
                .read(lake.table("db.iris"))
                .filter("species = 'Iris-virginica'")
                .select("petal_length")
                .write(lake.table("db.virginica"));
        EmbeddedEngine.create().run(virginica);

        Flow sizes = Pipeline.named("sizes").read(lake.table("db.iris").files()).select("file_path", "record_count");

        assertThat(virginica.toString())
                .contains("read Iceberg table local.db.iris, only columns [petal_length, species], only files that may"
                        + " hold species == \"Iris-virginica\"");
        assertThat(SourceTable.read(lake.table("db.virginica"))).containsExactly(List.of(6.0));
        assertThat(SourceTable.read(sizes)).map(row -> row.get(1)).containsExactly(2L);
    }
}
