package dev.tidewater.endtoend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.examples.Examples;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalSingleStore;
import dev.tidewater.singlestore.SingleStore;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The iris example on each engine. Its second run and its later engines find the table that the first has left. */
class IrisTourTest {
    private static final Path FISHERS = Path.of(System.getProperty("tidewater.corpora", ""), "iris", "iris.csv");
    private static final Pattern FILE = Pattern.compile("(?m)^\\| (Iris-\\w+) +\\| +(\\d+) \\| +\\d+ \\|$");

    @TempDir
    private Path directory;

    @Tag("corpora")
    @ParameterizedTest
    @EnumSource
    void threeFilesOfFiftyAndFiftyRowsInSingleStoreAfterEachOfTwoRuns(EngineJvm engine) {
        String output = outputOf(
                engine,
                FISHERS.toAbsolutePath().toString(),
                LocalSingleStore.shared().url());

        assertBothRunsAndTheLookup(output);
        assertThat(output).doesNotContain("password");
        assertThat(countOf("iris_db.joined")).containsPattern("\\| +50 \\|");
        if (engine != EngineJvm.EMBEDDED) {
            assertThat(output).containsIgnoringCase(engine + " SQL> SELECT").contains("\n  Iris-virginica | 50\n");
        }
    }

    @Test
    void withNothingSetItMakesUpFlowersAndStartsItsOwnServer() {
        assertBothRunsAndTheLookup(outputOf(EngineJvm.EMBEDDED, "", ""));
    }

    private static void assertBothRunsAndTheLookup(String output) {
        assertThat(List.of(output.split("After the \\w+ run")).subList(1, 3)).allSatisfy(run -> {
            assertThat(FILE.matcher(run).results().map(file -> file.group(1) + " " + file.group(2)))
                    .containsExactlyInAnyOrder("Iris-setosa 50", "Iris-versicolor 50", "Iris-virginica 50");
            assertThat(run).containsPattern("rows_in_singlestore \\|\n.*\n\\| +50 \\|");
        });
        assertThat(output).contains("The lookup matched 50 flowers.");
    }

    private static String countOf(String table) {
        ByteArrayOutputStream shown = new ByteArrayOutputStream();
        SingleStore.at(LocalSingleStore.shared().url())
                .query("SELECT COUNT(*) AS n FROM " + table)
                .show(1, new PrintStream(shown, true, UTF_8));
        return shown.toString(UTF_8);
    }

    private String outputOf(EngineJvm engine, String csv, String url) {
        try (JavaProcess example = engine.command(Examples.class, directory)
                .arguments(directory.toString(), "iris", "--engine", engine.toString())
                .environment("IRIS_CSV", csv)
                .environment("SINGLESTORE_URL", url)
                .environment("SINGLESTORE_PASSWORD", "")
                .start(directory.resolve("iris.log"))) {
            example.awaitSuccess(Duration.ofMinutes(5));
            return example.log();
        }
    }
}
