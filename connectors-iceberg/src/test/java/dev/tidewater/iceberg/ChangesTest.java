package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Flow;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Source;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.spi.Discovery;
import dev.tidewater.spi.SourcePosition;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.MemorySink;
import dev.tidewater.testkit.Row;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangesTest {
    private static final Schema KEYED = new Schema(
            List.of(
                    Types.NestedField.required(1, "id", Types.LongType.get()),
                    Types.NestedField.optional(2, "word", Types.StringType.get())),
            Set.of(1));

    private final MemorySink sink = MemorySink.create();
    private SourceTable words;

    @TempDir
    Path directory;

    @BeforeEach
    void createTable() {
        words = SourceTable.of(directory, KEYED);
    }

    @AfterEach
    void disconnect() {
        words.close();
    }

    @ParameterizedTest
    @CsvSource({"2, PARQUET", "3, PARQUET", "2, AVRO", "2, ORC"})
    void theContentsComeFirstAndThenEachDeleteWithItsOldValues(String version, FileFormat format) throws IOException {
        words.table.updateProperties().set("format-version", version).commit();
        DataFile first = words.in(format).words(0, 3);
        DataFile second = words.words(3, 6);
        words.append(first);
        words.append(second);
        words.deletePositions(first, 1);
        assertThat(readOn()).containsExactly("+0 w0", "+2 w2", "+3 w3", "+4 w4", "+5 w5");

        words.deletePositions(second, 0, 2);
        words.table.newDelete().deleteFile(first).commit();
        words.appendWords(0, 1);

        assertThat(readOn()).containsExactly("-3 w3", "-5 w5", "-0 w0", "-2 w2", "+0 w0");
        assertThat(readOn()).isEmpty();
    }

    @Test
    void anOverwriteDeletesBeforeItInsertsAndACompactionGivesNothing() {
        DataFile old = words.words(0, 2);
        words.append(old);
        readOn();
        DataFile changed = words.file(List.of(words.record(1L, "new")));
        words.table.newOverwrite().deleteFile(old).addFile(changed).commit();
        words.table
                .newRewrite()
                .deleteFile(changed)
                .addFile(words.file(List.of(words.record(1L, "new"))))
                .commit();

        assertThat(readOn()).containsExactly("-0 w0", "-1 w1", "+1 new");
    }

    @Test
    void anEqualityDeleteGivesTheOlderRowsOnceAndSparesThoseOfItsOwnSnapshot() throws IOException {
        words.appendWords(0, 3);
        readOn();
        for (String word : List.of("second", "third")) {
            words.table
                    .newRowDelta()
                    .addDeletes(words.equalityDeletes("id", KEYED, words.record(1L, null), words.record(9L, null)))
                    .addRows(words.file(List.of(words.record(1L, word))))
                    .commit();
        }

        assertThat(readOn()).containsExactly("-1 w1", "+1 second", "-1 second", "+1 third");
    }

    @Test
    void rowsComeBackWhenTheirDeleteFileIsRemoved() throws IOException {
        DataFile file = words.words(0, 2);
        words.append(file);
        words.deletePositions(file, 1);
        readOn();
        DeleteFile deletes = Orders.tasks(words.table).get(0).deletes().get(0);
        words.table.newRowDelta().removeDeletes(deletes).commit();

        assertThat(readOn()).containsExactly("+1 w1");
    }

    @Test
    void aRangeResumesAtAnyRowOfFilesThatTakeManyBatches() throws IOException {
        DataFile file = words.words(0, 30_000);
        long start = words.append(file);
        words.deletePositions(file, 5, 20_000, 29_999);
        words.appendWords(30_000, 50_000);
        Source source = words.source().changes().streamAfter(start);
        SplitRange whole = SourceTable.discover(source, null).backlog().get(0);

        List<Row> rows = SourceTable.rowsOf(source, List.of(whole));

        assertThat(rows).hasSize(20_003);
        assertThat(rows.subList(0, 4)).map(row -> row.values().get(0)).containsExactly(5L, 20_000L, 29_999L, 30_000L);
        for (int from : List.of(1, 2, 3, 15_000)) {
            SplitRange rest = new SplitRange(whole.split(), rows.get(from).offset(), whole.to());
            assertThat(SourceTable.rowsOf(source, List.of(rest))).isEqualTo(rows.subList(from, rows.size()));
        }
    }

    @Test
    void theStartsOfAStreamApplyToTheFirstRunAlone() {
        long first = words.appendWords(0, 1);
        words.appendWords(1, 2);
        assertThat(readOn(words.source().streamFromNow().changes())).isEmpty();
        words.appendWords(2, 3);
        words.expire(first);

        assertThat(readOn(words.source().streamFromNow().changes())).containsExactly("+2 w2");
        assertThat(SourceTable.ids(SourceTable.read(words.source().changes().streamAfter(first))))
                .containsExactly(1L, 2L);
    }

    @Test
    void aStreamThatBeganOnAnEmptyTableKeepsAnUpsertedTableEqual() throws IOException {
        IcebergCatalog lake = words.lake;
        Pipeline mirror = Pipeline.named("mirror")
                .read(lake.table("db.t").changes().stream())
                .write(lake.table("db.mirror").upsert());

        try (Job job = EmbeddedEngine.create().start(mirror.commitEvery(Duration.ofMillis(50)))) {
            DataFile file = words.words(0, 3);
            words.append(file);
            Eventually.until("the rows have arrived", () -> job.progress().rowsRead() == 3);
            words.deletePositions(file, 0, 1);
            words.append(words.record(1L, "again"));
            Eventually.until("the changes have arrived", () -> job.progress().rowsRead() == 6);
        }

        assertThat(SourceTable.read(lake.table("db.mirror")))
                .containsExactlyInAnyOrder(List.of(1L, "again"), List.of(2L, "w2"));
    }

    @Test
    void theKeyAndTheKindOutliveAProjection() {
        words.appendWords(0, 1);
        Flow changes = SourceTable.flow(words.source().changes()).drop("word");

        assertThat(SourceTable.read(changes)).containsExactly(List.of(0L, "insert"));
        assertThat(changes.source().schema().identifierFieldNames()).containsExactly("id");
        assertThat(words.flow().drop("word").source().schema().identifierFieldNames())
                .containsExactly("id");
    }

    @Test
    void aRowThatLeavesAFilterLeavesTheUpsertedTable() throws IOException {
        DataFile file = words.words(0, 2);
        words.append(file);
        words.deletePositions(file, 0);
        IcebergTable copy = words.lake.table("db.copy").upsert();
        Flow flow = SourceTable.flow(words.source().changes())
                .filter("word <> 'gone'")
                .select("word");
        words.append(words.record(2L, "stays"));
        SourceTable.run(flow, copy);
        words.deletePositions(file, 1);
        words.append(words.record(1L, "gone"));

        SourceTable.run(flow, copy);

        assertThat(SourceTable.read(words.lake.table("db.copy"))).containsExactly(List.of(2L, "stays"));
    }

    @Test
    void itGoesOnAfterTheSnapshotThatItHasReadExpires() throws IOException {
        DataFile file = words.words(0, 2);
        long read = words.append(file);
        readOn();
        words.deletePositions(file, 0);
        words.expire(read);

        assertThat(readOn()).containsExactly("-0 w0");
    }

    @Test
    void expiryOfTheRowsThatADeleteNeedsIsNamed() {
        DataFile file = words.words(0, 2);
        long read = words.append(file);
        readOn();
        words.table.newDelete().deleteFile(file).commit();
        words.expire(read);

        assertThatThrownBy(this::readOn).hasMessageContainingAll("snapshot " + read, "has expired", file.location());
    }

    @Test
    void expiryOfAnUnreadSnapshotIsNamed() {
        long read = words.appendWords(0, 1);
        readOn();
        long unread = words.appendWords(1, 2);
        words.appendWords(2, 3);
        words.expire(read, unread);

        assertThatThrownBy(this::readOn).hasMessageContaining("snapshot " + unread + " has expired");
        assertThat(sink.rows()).hasSize(1);
    }

    @Test
    void expiryOfAHalfReadSnapshotIsRefused() {
        long halfRead = words.appendWords(0, 2);
        Discovery found = SourceTable.discover(words.source().changes(), null);
        SplitRange range = found.backlog().get(0);
        SourcePosition stored =
                new SourcePosition(found.identity(), Map.of(range.split().id(), range.from() + 1));
        words.appendWords(2, 3);
        words.expire(halfRead);

        assertThatThrownBy(() -> SourceTable.discover(words.source().changes(), stored))
                .hasMessageContaining("snapshot " + halfRead + " has expired");
    }

    @Test
    void aRollbackPastThePositionIsRefusedEvenAfterItsTracesHaveExpired() {
        long kept = words.appendWords(0, 1);
        long undone = words.appendWords(1, 2);
        readOn();
        words.table.manageSnapshots().rollbackTo(kept).commit();
        assertThatThrownBy(this::readOn).hasMessageContainingAll("snapshot " + undone, "rolled back");
        words.appendWords(2, 3);
        assertThatThrownBy(this::readOn).hasMessageContaining("rolled back");
        words.expire(undone, kept);
        assertThatThrownBy(this::readOn).hasMessageContaining("has expired");
    }

    @Test
    void aPositionOfAppendsIsNotTakenForOneOfChangesNorTheOtherWayRound() {
        words.appendWords(0, 1);
        SourcePosition appends =
                new SourcePosition(SourceTable.discover(words.source(), null).identity(), Map.of());
        readOn();

        assertThatThrownBy(() -> SourceTable.discover(words.source().changes(), appends))
                .hasMessageContaining("not from a table's changes()");
        assertThatThrownBy(() -> SourceTable.run(words.flow(), sink)).hasMessageContaining("position is not from");
    }

    @Test
    void whatCannotBeFollowedIsRefusedByName() {
        PartitionSpec none = PartitionSpec.unpartitioned();
        try (SourceTable old = new SourceTable(directory, "old", KEYED, none, Map.of("format-version", "1"));
                SourceTable log = new SourceTable(directory, "log", Schemas.parse("_change string"), none, Map.of())) {
            assertThatThrownBy(() -> readOn(old.source().changes())).hasMessageContaining("format version 1");
            assertThatThrownBy(() -> readOn(log.source().changes())).hasMessageContaining("a column '_change'");
        }
        assertThatThrownBy(() -> words.source().changes().skipDeletesAndOverwrites())
                .hasMessageContaining("one or the other");
    }

    private List<String> readOn() {
        return readOn(words.source().changes());
    }

    /** What one more run adds to the sink. */
    private List<String> readOn(Source source) {
        int known = sink.rows().size();
        SourceTable.run(SourceTable.flow(source), sink);
        return SourceTable.values(sink).stream()
                .skip(known)
                .map(row -> Map.of("insert", "+", "delete", "-").get(row.get(2)) + row.get(0) + " " + row.get(1))
                .toList();
    }
}
