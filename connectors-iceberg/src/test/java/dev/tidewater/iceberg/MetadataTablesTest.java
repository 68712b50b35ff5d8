package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.Rows.row;
import static dev.tidewater.iceberg.SourceTable.flow;
import static dev.tidewater.iceberg.SourceTable.read;
import static dev.tidewater.iceberg.SourceTable.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Source;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetadataTablesTest {
    private SourceTable words;
    private long first;
    private long second;

    @TempDir
    Path directory;

    @BeforeEach
    void createTable() {
        PartitionSpec spec =
                PartitionSpec.builderFor(SourceTable.WORDS).truncate("id", 10).build();
        words = new SourceTable(directory, "t", SourceTable.WORDS, spec, Map.of());
        first = words.appendWords(0, 3);
        second = words.appendWords(10, 15);
    }

    @AfterEach
    void close() {
        words.close();
    }

    @Test
    void filesAndSnapshotsAreRows() {
        assertThat(read(flow(words.source().files())
                        .select("partition.id_trunc", "record_count", "readable_metrics.word.upper_bound")))
                .containsExactlyInAnyOrder(row(0L, 3L, "w2"), row(10L, 5L, "w14"));
        assertThat(read(flow(words.source().snapshots()).select("snapshot_id", "parent_id", "operation")))
                .containsExactly(row(first, null, "append"), row(second, first, "append"));
        assertThat(read(flow(words.source().atSnapshot(first).files()).select("record_count")))
                .containsExactly(row(3L));
    }

    @Test
    void theOthersAreFoundByNameAndReadInAnotherProcess() throws IOException {
        words.deletePositions(Rows.files(words.table).get(0), 0);
        Map<String, Integer> sizes = new TreeMap<>();
        for (MetadataTableType type : MetadataTableType.values()) {
            if (type != MetadataTableType.POSITION_DELETES) {
                Source source = words.source().metadata(type.name().toLowerCase(Locale.ROOT));
                Discovery sent = SerializationUtil.deserializeFromBytes(
                        SerializationUtil.serializeToBytes(SourceTable.discover(source, null)));
                sizes.put(
                        type.name(), SourceTable.rowsOf(source, sent.backlog()).size());
            }
        }

        assertThat(sizes)
                .containsAllEntriesOf(Map.of(
                        "HISTORY",
                        3,
                        "REFS",
                        1,
                        "PARTITIONS",
                        2,
                        "MANIFESTS",
                        3,
                        "DELETE_FILES",
                        1,
                        "ENTRIES",
                        3,
                        "ALL_MANIFESTS",
                        6,
                        "ALL_DATA_FILES",
                        2,
                        "METADATA_LOG_ENTRIES",
                        4));
        assertThatThrownBy(() -> words.source().metadata("file")).hasMessageContainingAll("'file'", "data_files");
        assertThatThrownBy(() -> words.source().atTag("v1").snapshots()).hasMessageContaining("at tag v1");
    }

    @Test
    void aResumedReadSeesTheRowsThatItBeganWith() {
        Source files = words.source().files();
        Discovery found = SourceTable.discover(files, null);
        List<Row> all = SourceTable.rowsOf(files, found.backlog());
        words.appendWords(20, 21);

        Discovery resumed = SourceTable.discover(
                files, new SourcePosition(found.identity(), Map.of(all.get(0).split(), 1L)));

        assertThat(SourceTable.rowsOf(files, resumed.backlog())).isEqualTo(all.subList(1, 2));
    }

    @Test
    void aSecondRunNeverDoublesRows() {
        MemorySink sink = MemorySink.create();
        run(flow(words.source().snapshots()), sink);
        run(flow(words.source().snapshots()), sink);
        words.appendWords(20, 21);

        assertThatThrownBy(() -> run(flow(words.source().snapshots()), sink))
                .hasMessageContaining("does not say which of its rows are new");
        assertThat(sink.rows()).hasSize(2);
    }
}
