package dev.tidewater.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.examples.Examples;
import dev.tidewater.local.JavaProcess;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExamplesTest {
    @ParameterizedTest
    @EnumSource
    void kafkaToIcebergShowsProgressAndReadsItsRowsBack(EngineJvm engine, @TempDir Path directory) {
        try (JavaProcess example = engine.command(Examples.class, directory)
                .flags("-Duser.language=en")
                .arguments(directory.toString(), "kafka-to-iceberg", "--engine", engine.toString())
                .start(directory.resolve("example.log"))) {
            example.awaitSuccess(StreamProcess.DEADLINE);

            assertThat(example.log())
                    .contains("300,000 read, 270,000 written, 30,000 filtered out")
                    .contains("https://example.com/")
                    .contains("db.clicks holds 270,000 rows.");
        }
    }
}
