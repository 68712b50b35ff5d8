package dev.tidewater.files;

import dev.tidewater.FileFormat;
import dev.tidewater.Source;
import dev.tidewater.parquet.Parquet;
import dev.tidewater.testkit.SourceSuite;
import dev.tidewater.text.Csv;
import dev.tidewater.text.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class FileSourceSuiteTest {
    @TempDir
    Path temporary;

    @Nested
    class CsvWithQuotedLineBreaks extends SourceSuite {
        @Override
        protected Source newSource(List<List<String>> splits) {
            return files(splits, ".csv", Csv.withHeader(), FileSourceSuiteTest::csv);
        }
    }

    @Nested
    class GzippedCsv extends SourceSuite {
        @Override
        protected Source newSource(List<List<String>> splits) {
            return files(splits, ".csv.gz", Csv.withHeader("word string"), FileSourceSuiteTest::csv);
        }
    }

    @Nested
    class JsonLines extends SourceSuite {
        @Override
        protected Source newSource(List<List<String>> splits) {
            return files(
                    splits,
                    ".jsonl",
                    Json.of("word string"),
                    words -> words.stream()
                            .map(word -> "{\"word\":\"" + word + "\"}\n")
                            .collect(Collectors.joining()));
        }
    }

    @Nested
    class ParquetWithManyRowGroups extends SourceSuite {
        @Override
        protected Source newSource(List<List<String>> splits) {
            Path folder = temporary.resolve(UUID.randomUUID().toString());
            for (int i = 0; i < splits.size(); i++) {
                Disk.writeParquet(folder.resolve(i + ".parquet.gzip"), splits.get(i));
            }
            return FileSet.at(folder).format(Parquet.files());
        }
    }

    private static String csv(List<String> words) {
        return words.stream()
                .map(word -> word + ",\"one\r\ntwo,\"\"\n\"\r\n")
                .collect(Collectors.joining("", "word,note\r\n", ""));
    }

    private Source files(
            List<List<String>> splits, String suffix, FileFormat format, Function<List<String>, String> text) {
        Path folder = temporary.resolve(UUID.randomUUID().toString());
        for (int i = 0; i < splits.size(); i++) {
            Disk.write(folder.resolve(i + suffix), text.apply(splits.get(i)));
        }
        return FileSet.at(folder).format(format);
    }
}
