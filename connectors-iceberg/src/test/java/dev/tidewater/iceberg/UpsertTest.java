package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.Orders.CHANGES;
import static dev.tidewater.iceberg.Orders.commit;
import static dev.tidewater.iceberg.Orders.delete;
import static dev.tidewater.iceberg.Orders.move;
import static dev.tidewater.iceberg.Orders.set;
import static dev.tidewater.iceberg.Orders.truncate;
import static dev.tidewater.iceberg.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.Sink;
import dev.tidewater.iceberg.internal.upsert.Indexes;
import dev.tidewater.spi.SinkWriter;
import dev.tidewater.spi.Staged;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What changes mean, with no other writer about. */
class UpsertTest extends CatalogTest {
    @ParameterizedTest
    @ValueSource(strings = {"2", "3"})
    void aRowMovesBetweenPartitionsAndADeleteNeedsOnlyItsKey(String version) {
        Run run = start(orders().partitionedBy("region").property("format-version", version));
        commit(run, set(1, "eu", "a", 0), set(2, "eu", "b", 0), set(3, "eu", "c", 0), set(4, "us", "d", 0));
        commit(run, set(1, "us", "moved", 0));
        commit(run, delete(2, null), delete(4, null), delete(9, null));

        assertThat(rows()).containsExactly(row(1L, "us", "moved", 0L), row(3L, "eu", "c", 0L));
        assertThat(Orders.tasks(table())).as("the emptied file is removed").hasSize(2);
        assertThat(table().currentSnapshot().operation()).isEqualTo("delete");
        Orders.assertQuickToRead(table());
    }

    @Test
    void severalFlushesInOneCommitApplyInSourceOrderHoweverTheyArrive() {
        Run run = start(orders());
        List<Staged> staged = new ArrayList<>();
        staged.addAll(run.stage(Orders.batch("t-0", 20, List.of(delete(1, null), set(2, "eu", "third", 0)))));
        staged.addAll(run.stage(Orders.batch("t-0", 0, List.of(set(1, "eu", "first", 0), set(2, "eu", "first", 0)))));
        staged.addAll(run.stage(Orders.batch("t-0", 10, List.of(delete(2, null), set(1, "eu", "second", 0)))));
        run.commit(staged);

        assertThat(rows()).containsExactly(row(2L, "eu", "third", 0L));
        assertThat(Rows.filesUnder(directory, ".parquet"))
                .as("those without a live row are gone")
                .hasSize(1);
    }

    @Test
    void withinACommitTheSplitThatSortsLastWins() {
        Run run = start(orders());
        try (SinkWriter writer = run.writer()) {
            writer.write(Orders.batch("t-10", 0, List.of(set(1, "eu", "ten", 0))));
            writer.write(Orders.batch("t-9", 500, List.of(set(1, "eu", "nine", 0))));
            run.commit(writer.flush());
        }

        assertThat(rows()).containsExactly(row(1L, "eu", "ten", 0L));
    }

    @Test
    void aLateRowLosesToARowAndToADeleteAndATieGoesBySourceOrder() {
        Run run = start(orders().orderedBy("version"));
        commit(run, set(1, "eu", "new", 5), set(2, "eu", "b", 1), set(3, "eu", "c", 5), set(4, "eu", "d", 5));
        commit(run, delete(2, 5L), delete(3, 4L), delete(4, null), delete(5, 5L));
        commit(run, set(1, "us", "late", 4), set(2, "eu", "late", 4), set(4, "eu", "late", 4), set(5, "eu", "late", 4));
        run.close();
        commit(start(orders().orderedBy("version")), set(1, "us", "late", 3), set(3, "eu", "tie", 5));

        assertThat(rows()).containsExactly(row(1L, "eu", "new", 5L), row(3L, "eu", "tie", 5L));
    }

    @Test
    void deletesThatLeftNoRowStillStopLateRowsAfterARestart() {
        Run run = start(orders().orderedBy("version"));
        commit(run, set(1, "eu", "a", 5));
        commit(run, delete(1, null));
        LongStream.rangeClosed(2, 8).forEach(id -> commit(run, delete(id, 5L)));
        run.close();

        commit(
                start(orders().orderedBy("version")),
                set(1, "eu", "late", 4),
                set(2, "eu", "late", 4),
                set(8, "eu", "late", 4),
                set(3, "eu", "newer", 6),
                set(9, "eu", "other", 1));

        assertThat(rows()).containsExactly(row(3L, "eu", "newer", 6L), row(9L, "eu", "other", 1L));
        assertThat(Rows.filesUnder(directory, ".keys")).as("they are merged").hasSizeLessThan(4);
    }

    @Test
    void aDeleteThatWasRolledBackStopsNoRowAndAnEarlierOneStillDoes() {
        Run run = start(orders().orderedBy("version"));
        long before = commit(run, delete(1, 5L));
        run.prepare(run.stage(Orders.batch("events-0", 1500, List.of(delete(2, 5L)))), 1000)
                .send();
        run.close();
        table().manageSnapshots().rollbackTo(before).commit();

        commit(start(orders().orderedBy("version")), set(1, "eu", "late", 4), set(2, "eu", "b", 4));

        assertThat(rows()).containsExactly(row(2L, "eu", "b", 4L));
    }

    @Test
    void withoutTheFileOfDeletedKeysOnlyARowThatMayBeLateIsRefused() {
        commit(start(orders().orderedBy("version")), delete(1, 5L));
        assertThat(Rows.filesUnder(directory, ".keys").get(0).toFile().delete()).isTrue();
        Run run = start(orders().orderedBy("version"));
        commit(run, set(2, "eu", "b", 6));

        assertThatThrownBy(() -> commit(run, set(1, "eu", "late", 4)))
                .hasMessageContaining("unset the table property tidewater.upsert.removed.main.events");
    }

    @Test
    void anUnchangedColumnKeepsItsValueFromAnEarlierCommitOrTheSameOne() {
        Run run = start(orders().partitionedBy("region").allowIncompleteRows());
        commit(run, set(1, "eu", "stored", 0), set(4, "eu", "gone", 0));
        commit(
                run,
                move(1, "us", 1),
                row(1L, null, null, 2L, "update", List.of("region", "note")),
                set(2, "eu", "same commit", 0),
                move(2, "us", 1),
                move(3, "us", 1),
                delete(4, null),
                move(4, "us", 1));

        assertThat(rows())
                .containsExactly(
                        row(1L, "us", "stored", 2L),
                        row(2L, "us", "same commit", 1L),
                        row(3L, "us", null, 1L),
                        row(4L, "us", null, 1L));
    }

    @Test
    void aValueThatIsKeptFromNoRowFailsTheCommitUnlessALaterChangeSettlesIt() {
        Run run = start(orders());
        commit(
                run,
                move(1, "us", 1),
                move(2, "us", 1),
                move(3, "us", 1),
                delete(1, null),
                set(2, "eu", "whole", 2),
                row(3L, null, "given", 2L, "update", List.of("region")));

        assertThatThrownBy(() -> commit(run, move(4, "us", 1), move(4, "eu", 2), move(2, "us", 3)))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContainingAll("events-0, offset 100", "column 'note'", "allowIncompleteRows()");
        assertThat(rows()).containsExactly(row(2L, "eu", "whole", 2L), row(3L, "us", "given", 2L));
    }

    @Test
    void aRequiredColumnCanBeKeptOnlyIfThereIsARow() {
        sink().create("id long, region string, note string not null, version long");
        Run run = start(orders().allowIncompleteRows());
        commit(run, set(1, "eu", "a", 0), move(1, "us", 1));

        assertThatThrownBy(() -> commit(run, move(2, "us", 1)))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContaining("events-0, offset 100, keeps the stored value of the required column 'note'");
        assertThat(rows()).containsExactly(row(1L, "us", "a", 1L));
    }

    @Test
    void aSoftDeleteMarksTheRowAndIsRememberedAfterARestart() {
        sink().create(Orders.COLUMNS);
        IcebergTable sink = orders().orderedBy("version").softDeletes("deleted");
        Run run = start(sink);
        commit(run, set(1, "eu", "a", 1), set(2, "eu", "b", 1), set(3, "eu", "c", 1), delete(3, null));
        commit(run, delete(1, 5L), delete(2, 5L), delete(9, 5L));
        run.close();
        commit(start(sink), set(1, "eu", "late", 4), move(2, "us", 6));

        assertThat(rows())
                .containsExactly(
                        row(1L, "eu", "a", 5L, true), row(2L, "us", "b", 6L, false), row(3L, "eu", "c", 1L, true));
    }

    @Test
    void aTruncateOfTheOnlySplitRemovesWhatCameBefore() {
        Run run = start(orders());
        commit(run, set(1, "eu", "a", 0));
        commit(run, set(2, "eu", "b", 0), truncate(null), set(3, "eu", "c", 0));

        assertThat(rows()).containsExactly(row(3L, "eu", "c", 0L));
    }

    @Test
    void aTruncateWithoutAnOrderIsRefusedOnceAnotherSplitHasWritten() {
        Run run = start(orders());
        run.commit(run.stage(Orders.batch("other-0", 0, List.of(set(1, "eu", "a", 0)))));
        run.close();

        assertThatThrownBy(() -> commit(start(orders()), truncate(null)))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContainingAll("the truncate at events-0, offset 100", "orderedBy");
        assertThat(rows()).hasSize(1);
    }

    @Test
    void aTruncateWithoutAnOrderIsRefusedIfItsTopicHasASilentPartition() {
        Run run = start(orders());

        assertThatThrownBy(() -> run.commit(run.stage(Orders.batch("events-1", 0, List.of(truncate(null))))))
                .hasMessageContaining("the truncate at events-1, offset 0");
    }

    @Test
    void anOrderedTruncateSparesLaterRowsAndStopsEarlierOnesEvenAfterARestart() {
        Run run = start(orders().orderedBy("version"));
        run.commit(run.stage(Orders.batch("events-1", 0, List.of(set(1, "eu", "a", 4), set(2, "eu", "after", 6)))));
        commit(run, truncate(5L));
        run.close();
        Run next = start(orders().orderedBy("version"));
        next.commit(next.stage(Orders.batch("events-2", 0, List.of(set(3, "eu", "c", 4), set(4, "eu", "after", 7)))));

        assertThat(rows()).containsExactly(row(2L, "eu", "after", 6L), row(4L, "eu", "after", 7L));
    }

    @Test
    void aBadRecordLeavesTheWriterUsableWithNothingOfItsBatch() {
        sink().create("id long, region string not null, note string, version long");
        Run run = start(orders().orderedBy("version"));
        Map<String, List<Object>> bad = Map.of(
                "the key column 'id' is null", row(null, "eu", "a", 1L, "delete", null),
                "the ordering column 'version' is null", row(2L, "eu", "a", null, null, null),
                "is none of insert", row(2L, "eu", "a", 1L, "upsert", null),
                "field 'region' is null", set(2, null, "a", 1),
                "the table requires a value", move(2, null, 1));
        try (SinkWriter writer = run.writer()) {
            writer.write(Orders.batch("t-0", 0, List.of(set(1, "eu", "a", 1))));
            bad.forEach((reason, change) -> assertThatThrownBy(() ->
                            writer.write(Orders.batch("t-0", 1, List.of(delete(1, 9L), set(7, "eu", "x", 1), change))))
                    .isInstanceOf(BadRecordException.class)
                    .hasMessageContainingAll(reason, "offset 3"));
            bad.forEach((reason, change) -> assertThatThrownBy(
                            () -> writer.check(Orders.batch("t-0", 1, List.of(change))))
                    .hasMessageContaining(reason));
            writer.write(Orders.batch("t-0", 4, List.of(set(3, "eu", "c", 1), set(3, "eu", "d", 2))));
            run.commit(writer.flush());
        }

        assertThat(rows()).containsExactly(row(1L, "eu", "a", 1L), row(3L, "eu", "d", 2L));
    }

    @Test
    void theInputsIdentifierFieldsAreTheKeyAndBecomeTheTables() {
        Schema columns = Schemas.parse("id long not null, region string not null, note string");
        Schema input = new Schema(columns.columns(), Set.of(1, 2));

        Run.append(sink().upsert(), input, List.of(row(1L, "eu", "a"), row(1L, "us", "b"), row(1L, "eu", "c")));

        assertThat(rows()).containsExactlyInAnyOrder(row(1L, "eu", "c"), row(1L, "us", "b"));
        assertThat(table().schema().identifierFieldNames()).containsExactlyInAnyOrder("id", "region");
    }

    @Test
    void aKeyThatIcebergAllowsNoIdentifierForStillWorks() {
        Run.append(
                sink().upsert("X").property("write.upsert.enabled", "true"),
                Schemas.parse("x double, note string"),
                List.of(row(0.0, "a"), row(-0.0, "b")));

        assertThat(rows()).containsExactly(row(-0.0, "b"));
        assertThat(table().schema().identifierFieldIds()).isEmpty();
    }

    @Test
    void whatCannotWorkIsRefusedAtTheStart() {
        Schema input = Schemas.parse("id long, tags list<string>");
        Map.of(
                        "Choose one of the two", orders().overwrite(),
                        "upsert() names no key", sink().upsert(),
                        "the key column 'key' is not among", sink().upsert("key"),
                        "names column 'id' twice", sink().upsert("id", "ID"),
                        "the ordering column 'tags' is a struct, list or map", orders().orderedBy("tags"),
                        "softDeletes adds one of that name", orders().softDeletes("tags"))
                .forEach((reason, sink) -> assertThatThrownBy(() -> sink.openCommitter("events", input))
                        .isExactlyInstanceOf(PipelineException.class)
                        .hasMessageContainingAll(name, reason));
    }

    @Test
    void manyChangesTravelInAFileAndFindTheirRowsThroughEveryBufferAndRoll() {
        Run run = start(orders().partitionedBy("region").property("write.target-file-size-bytes", "30000"));
        Random random = new Random(1);
        Map<Long, List<Object>> model = new TreeMap<>();
        try (SinkWriter writer = run.committer.writerFactory().open(() -> 5 << 20)) {
            for (int offset = 0; offset < 60_000; offset += 300) {
                List<List<Object>> changes = new ArrayList<>();
                for (int i = offset; i < offset + 300; i++) {
                    // The busy region changes, so that each has rows in the backlog, the buffer and an open file.
                    int region = random.nextBoolean() ? offset / 9000 : random.nextInt(8);
                    changes.add(set(random.nextInt(30_000), "r" + region, "note ".repeat(10) + i, i));
                }
                changes.forEach(change -> model.put((Long) change.get(0), change.subList(0, 4)));
                writer.write(Orders.batch("t-0", offset, changes));
            }
            List<Staged> staged = writer.flush();
            assertThat(SerializationUtil.serializeToBytes(new ArrayList<>(staged)).length)
                    .isLessThan(60_000);
            assertThat(Rows.filesUnder(directory, ".changes")).hasSize(1);
            run.commit(staged);
        }

        assertThat(rows()).isEqualTo(List.copyOf(model.values()));
        assertThat(Rows.filesUnder(directory, ".changes")).isEmpty();
    }

    @Test
    void filesThatAreStagedInAManifestAreUpsertedToo() {
        StringBuilder columns = new StringBuilder("id long, part long");
        LongStream.range(0, 398).forEach(i -> columns.append(", c" + i + " int"));
        sink().partitionedBy("part").create(columns.toString());
        Schema input = Schemas.parse("id long, part long");
        Run run = start(orders(), "events", input);
        run.commit(run.stage(Rows.batch(
                input, LongStream.range(0, 32).mapToObj(i -> row(i % 2, i)).toList())));
        run.commit(run.stage(Rows.batch(input, List.of(row(0L, 99L)))));

        assertThat(SourceTable.read(SourceTable.flow(sink()).select("id", "part")).stream()
                        .sorted(Comparator.comparing(row -> (Long) row.get(0))))
                .containsExactly(row(0L, 99L), row(1L, 31L));
        Orders.assertQuickToRead(table());
    }

    @Test
    void anIndexCostsNothingUntilItIsUsedAndLittleWhileItIsSmall() {
        long before = Indexes.heapBytes();
        Run run = start(orders());
        assertThat(Indexes.heapBytes()).isEqualTo(before);

        commit(run, set(1, "eu", "a", 0));
        assertThat(Indexes.heapBytes() - before).isBetween(1L, 1024L);

        run.close();
        assertThat(Indexes.heapBytes()).isEqualTo(before);
    }

    @Test
    void thePlanSaysHowRowsAreKept() {
        IcebergCatalog lake = catalog();
        Sink latest = lake.table("db.orders").upsert("id");
        Sink history = lake.table("db.orders").upsert("id").orderedBy("version").softDeletes("deleted");

        assertThat(latest).hasToString("Iceberg table local.db.orders (upsert by id)");
        assertThat(history.toString()).endsWith("in the order of version, marking deletes in deleted)");
    }

    private IcebergTable orders() {
        return sink().upsert("id");
    }

    private Run start(IcebergTable sink) {
        return start(sink, "events", CHANGES);
    }

    private List<List<Object>> rows() {
        return Orders.rows(table());
    }
}
