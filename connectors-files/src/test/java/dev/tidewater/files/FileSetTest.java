package dev.tidewater.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Source;
import dev.tidewater.text.Csv;
import dev.tidewater.text.Json;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FileSetTest {
    @Test
    void thePlanShowsWhatWasSaid() {
        Source iris = FileSet.at("iris.csv").format(Csv.withHeader());
        Source logs = FileSet.at("s3://logs/2026/**/*.jsonl.gz")
                .property("client.region", "eu-west-1")
                .format(Json.of("ts timestamptz, line string"))
                .watch();

        assertThat(iris).hasToString("FileSet(" + Path.of("iris.csv").toAbsolutePath() + ").format(Csv.withHeader())");
        assertThat(logs)
                .hasToString(
                        "FileSet(s3://logs/2026/**/*.jsonl.gz).format(Json(ts timestamptz, line string)).watch(5s)");
    }

    @Test
    void optionsThatCannotApplyAreRefused() {
        assertThatThrownBy(() -> FileSet.at("a.csv").property("s3.endpoint", "x"))
                .hasMessageContaining("for S3");
        assertThatThrownBy(() -> FileSet.at("http://localhost/a.csv").watch()).hasMessageContaining("Only a folder");
        assertThatThrownBy(() -> Csv.withHeader().pattern("born", "dd.MM.yyyy")).hasMessageContaining(".types(");
    }
}
