package dev.tidewater.iceberg;

import dev.tidewater.Source;
import dev.tidewater.testkit.SourceSuite;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.io.TempDir;

class IcebergSourceSuiteTest extends SourceSuite {
    private static final Schema SCHEMA = Schemas.parse("word string");

    private int tables;

    @TempDir
    Path directory;

    /** Each file has a first row that is deleted, which leaves a gap in the offsets. */
    @Override
    protected Source newSource(List<List<String>> splits) {
        try (SourceTable words =
                new SourceTable(directory, "t" + tables++, SCHEMA, PartitionSpec.unpartitioned(), Map.of())) {
            for (List<String> values : splits) {
                DataFile file = words.file(Stream.concat(Stream.of("deleted"), values.stream())
                        .map(words::record)
                        .toList());
                words.append(file);
                words.deletePositions(file, 0);
            }
            return words.source();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
