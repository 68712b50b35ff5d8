package dev.tidewater.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.local.JavaProcess;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
    @Test
    void kafkaToIcebergShowsProgressAndReadsItsRowsBack(@TempDir Path directory) {
        try (JavaProcess example = JavaProcess.of(Examples.class)
                .flags("-Duser.language=en")
                .arguments(directory.toString(), "kafka-to-iceberg")
                .start(directory.resolve("example.log"))) {
            example.awaitSuccess(Duration.ofMinutes(5));

            assertThat(example.log())
                    .contains("300,000 read, 270,000 written, 30,000 filtered out")
                    .contains("https://example.com/")
                    .contains("db.clicks holds 270,000 rows.");
        }
    }
}
