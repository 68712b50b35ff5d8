package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Sink;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Overwrites of tables that Iceberg's own writers filled. */
class OverwrittenDeletesTest {
    private static final Schema WORDS = SourceTable.WORDS;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"2", "3"})
    void deletesGoWithTheRowsThatTheyApplyToAndNoOthers(String version) throws IOException {
        PartitionSpec spec = PartitionSpec.builderFor(WORDS).identity("word").build();
        try (SourceTable words = new SourceTable(directory, "t", WORDS, spec, Map.of("format-version", version))) {
            DataFile eu = words.file(List.of(words.record(1L, "eu"), words.record(2L, "eu")));
            DataFile us = words.file(List.of(words.record(3L, "us"), words.record(4L, "us"), words.record(5L, "us")));
            words.append(eu, us);
            words.deletePositions(eu, 0);
            words.deletePositions(us, 0);
            words.table
                    .newRowDelta()
                    .addDeletes(words.equalityDeletes("id", WORDS, words.record(2L, "eu")))
                    .addDeletes(words.equalityDeletes("id", WORDS, words.record(4L, "us")))
                    .commit();

            write(words.source().replacePartitions(), WORDS, 2L, "eu");
            assertThat(ids(words)).containsExactly(2L, 5L);
            assertThat(summary(words)).containsEntry("total-delete-files", "2");

            write(words.source().overwrite(), WORDS, 4L, "us");
            assertThat(ids(words)).containsExactly(4L);
            assertThat(summary(words)).containsEntry("total-delete-files", "0");
        }
    }

    @Test
    void anEqualityDeleteThatItselfMatchesTheFilterStillDeletesOtherRows() throws IOException {
        try (SourceTable words = SourceTable.of(directory, WORDS)) {
            words.append(words.record(1L, "us"), words.record(2L, "us"));
            words.table
                    .newRowDelta()
                    .addDeletes(words.equalityDeletes("id", WORDS, words.record(1L, "eu")))
                    .addRows(words.file(List.of(words.record(1L, "eu"))))
                    .commit();

            write(words.source().overwriteWhere("word = 'eu'"), WORDS, 3L, "eu");

            assertThat(ids(words)).containsExactly(2L, 3L);
        }
    }

    @Test
    void aRowThatAnotherWriterDeletesMeanwhileRefusesTheOverwrite() throws IOException {
        try (SourceTable words = SourceTable.of(directory, WORDS)) {
            DataFile file = words.words(0, 3);
            words.append(file);
            try (Run run = new Run(words.source().overwriteWhere("id < 10"))) {
                words.deletePositions(file, 0);

                assertThatThrownBy(() -> run.commit(0, 1, 2)).hasMessageContaining("another writer changed rows");
            }
        }
    }

    @Test
    void boundsAloneDoNotProveThatAFileHoldsNoNaN() {
        Schema readings = Schemas.parse("id long, value double");
        try (SourceTable table = SourceTable.of(directory, readings)) {
            DataFile file = table.file(List.of(table.record(1L, 1.0), table.record(2L, Double.NaN)));
            Metrics uncounted = new Metrics(
                    2L, null, file.valueCounts(), file.nullValueCounts(), null, file.lowerBounds(), file.upperBounds());
            table.append(DataFiles.builder(table.table.spec())
                    .copy(file)
                    .withMetrics(uncounted)
                    .build());

            assertThatThrownBy(() -> write(table.source().overwriteWhere("value < 5"), readings, 3L, 2.0))
                    .hasMessageContaining("may hold both");
        }
    }

    private static void write(Sink sink, Schema schema, Object... row) {
        MemorySource source = MemorySource.of(schema);
        source.append("a", row);
        SourceTable.run(SourceTable.flow(source), sink);
    }

    private static List<Long> ids(SourceTable words) {
        words.table.refresh();
        return Rows.read(words.table).stream()
                .map(row -> (Long) row.getField("id"))
                .sorted()
                .toList();
    }

    private static Map<String, String> summary(SourceTable words) {
        return words.table.currentSnapshot().summary();
    }
}
