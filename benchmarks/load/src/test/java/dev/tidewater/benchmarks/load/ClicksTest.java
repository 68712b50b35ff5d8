package dev.tidewater.benchmarks.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Pipeline;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.files.FileSet;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClicksTest {
    @TempDir
    Path directory;

    @Test
    void theCheckFindsALostADoubledAndAChangedRow() throws IOException {
        assertThat(difference(message(1), message(0))).isEmpty();
        assertThat(difference(message(0))).contains("The table lacks row 1");
        assertThat(difference(message(0), message(1), message(1))).contains("The table holds row 1 twice");
        assertThat(difference(message(0), message(1).replace("0.25", "0.26")))
                .hasValueSatisfying(found -> assertThat(found).contains("0.26", "never sent"));
    }

    private static String message(int id) {
        return new String(Clicks.message(id), UTF_8);
    }

    private Optional<String> difference(String... lines) throws IOException {
        Path home = Files.createTempDirectory(directory, "case");
        Path input = Files.write(home.resolve("clicks.jsonl"), List.of(lines));
        IcebergCatalog lake = SoakedPipeline.lake(home);
        EmbeddedEngine.create()
                .run(Pipeline.named("check")
                        .read(FileSet.at(input.toString()).format(Json.of(Clicks.COLUMNS)))
                        .write(lake.table(Clicks.TABLE)));
        try (CatalogConnection catalog = lake.open()) {
            return Clicks.difference(catalog.table(Clicks.TABLE), 2);
        }
    }
}
