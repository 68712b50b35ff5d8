package dev.tidewater.files;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidewater.Source;
import dev.tidewater.text.Csv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Public files, from the folder that the system property {@code tidewater.corpora} names. */
@Tag("corpora")
class CorporaTest {
    private static final Path FOLDER = Path.of(System.getProperty("tidewater.corpora", ""));

    static List<Path> csvSpectrum() throws IOException {
        try (Stream<Path> files = Files.list(FOLDER.resolve("csv-spectrum/csvs"))) {
            return files.sorted().toList();
        }
    }

    @Test
    void irisHasFourMeasuresAndASpecies() {
        Source iris = FileSet.at(FOLDER.resolve("iris/iris.csv")).format(Csv.withHeader());
        assertThat(Reading.schema(iris))
                .isEqualTo(
                        "sepal_length double, sepal_width double, petal_length double, petal_width double, species string");
        assertThat(Reading.rows(iris))
                .hasSize(150)
                .startsWith("5.1|3.5|1.4|0.2|Iris-setosa", "4.9|3.0|1.4|0.2|Iris-setosa");
    }

    @ParameterizedTest
    @MethodSource("csvSpectrum")
    void eachFileOfCsvSpectrumGivesItsAnswerInPiecesOfOneByte(Path file) throws IOException {
        String answer = file.getFileName().toString().replace(".csv", ".json");
        JsonNode expected = new ObjectMapper()
                .readTree(FOLDER.resolve("csv-spectrum/json").resolve(answer).toFile());
        List<String> names =
                expected.get(0).properties().stream().map(Map.Entry::getKey).toList();
        Source source = FileSet.at(file).format(Csv.withHeader());
        assertThat(source.schema().columns()).map(column -> column.name()).isEqualTo(names);
        assertThat(Reading.rowsInPieces(source, 1))
                .isEqualTo(expected.valueStream()
                        .map(row -> row.valueStream().map(JsonNode::asText).collect(Collectors.joining("|")))
                        .toList());
    }
}
