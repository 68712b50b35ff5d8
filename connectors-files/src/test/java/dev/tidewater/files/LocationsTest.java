package dev.tidewater.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.FileFormat;
import dev.tidewater.Source;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.text.Csv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocationsTest {
    private static final FileFormat WORDS = Csv.of("word string");

    @TempDir
    Path folder;

    @Test
    void aFolderIsAllItsFilesButHiddenAndTemporaryOnes() {
        write(
                "a.csv",
                "in/b.csv.gz",
                "in/deep/c.csv.zst",
                "_SUCCESS",
                ".a.csv.crc",
                "_temporary/d.csv",
                "e.csv.tmp",
                "~$a.csv");
        Disk.write(folder.resolve("empty.csv"), "");
        assertThat(Reading.rows(FileSet.at(folder).format(WORDS)))
                .containsExactlyInAnyOrder("a.csv", "in/b.csv.gz", "in/deep/c.csv.zst");
        assertThat(Reading.rows(FileSet.at(folder)
                        .excluding("*.gz")
                        .excluding("in/deep/**")
                        .format(WORDS)))
                .containsExactly("a.csv");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *.csv         | a.csv b[1].csv
            **/*.csv      | a.csv b[1].csv in/c.csv in/deep/d.csv
            */*.{csv,txt} | in/c.csv in/e.txt
            b[1].csv      | b[1].csv
            _f.csv        | _f.csv
            _*            | _f.csv
            """)
    void aGlobSelectsFiles(String glob, String expected) {
        write("a.csv", "b[1].csv", "in/c.csv", "in/deep/d.csv", "in/e.txt", "_f.csv");
        assertThat(Reading.rows(FileSet.at(folder + "/" + glob).format(WORDS)))
                .containsExactlyInAnyOrder(expected.split(" "));
    }

    @Test
    void aFileUrlIsAPath() {
        write("a b.csv");
        assertThat(Reading.rows(
                        FileSet.at(folder.resolve("a b.csv").toUri().toString()).format(WORDS)))
                .containsExactly("a b.csv");
    }

    @Test
    void whatIsMissingIsNamed() {
        assertThatThrownBy(() -> Reading.rows(FileSet.at(folder + "/*.csv").format(WORDS)))
                .hasMessageContaining("There is no file at " + folder + "/*.csv");
        assertThatThrownBy(() -> FileSet.at(folder).schema()).hasMessageContaining("has no format");
        assertThatThrownBy(() -> FileSet.at("hdfs://cluster/a.csv")).hasMessageContaining("'hdfs:'");
    }

    @Test
    void everyMemberOfAGzipFileIsRead() throws IOException {
        Path file = Disk.write(folder.resolve("joined.csv.gz"), "one\n");
        Files.write(file, Disk.gzip("two\n".getBytes(UTF_8)), StandardOpenOption.APPEND);
        assertThat(Reading.rows(FileSet.at(file).format(WORDS))).containsExactly("one", "two");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cut.csv.gz", "cut.csv.zst"})
    void aCompressedFileThatIsCutOffFails(String name) throws IOException {
        Path file = Disk.write(folder.resolve(name), "text\n".repeat(100_000));
        byte[] whole = Files.readAllBytes(file);
        Disk.write(file, Arrays.copyOf(whole, whole.length - 3));
        assertThatThrownBy(() -> Reading.rows(FileSet.at(file).format(WORDS)))
                .hasMessageContaining("Cannot read " + file);
    }

    @Test
    void aFileThatChangesUnderAReaderFailsIt() {
        Path file = Disk.write(folder.resolve("a.csv"), "before\n".repeat(200_000));
        Source source = FileSet.at(file).format(WORDS);
        try (SplitReader reader = source.openReader()) {
            reader.assign(Reading.backlog(source));
            Reading output = new Reading();
            reader.poll(Duration.ZERO, output);
            Disk.setModified(Disk.write(file, "after!\n".repeat(200_000)), 1);
            assertThatThrownBy(() -> IntStream.range(0, 100).forEach(i -> reader.poll(Duration.ZERO, output)))
                    .hasMessageContaining(file + " was changed");
        }
    }

    private void write(String... names) {
        for (String name : names) {
            Disk.write(folder.resolve(name), name + "\n");
        }
    }
}
