package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.InterferenceTest.duringTheNextCommit;
import static dev.tidewater.iceberg.Orders.CHANGES;
import static dev.tidewater.iceberg.Orders.commit;
import static dev.tidewater.iceberg.Orders.delete;
import static dev.tidewater.iceberg.Orders.move;
import static dev.tidewater.iceberg.Orders.set;
import static dev.tidewater.iceberg.Orders.truncate;
import static dev.tidewater.iceberg.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.local.LocalRestCatalog;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.TransientException;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Upserts into a table that others change too. */
class UpsertInterferenceTest extends HookedCatalogTest {
    private SourceTable orders;

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aCompactionDuringTheCommitRevivesNoRow(int version) {
        Run run = start(create(version).orderedBy("version"));
        commit(run, set(1, "eu", "a", 1), set(2, "eu", "b", 1), set(3, "eu", "c", 1), delete(4, 5L));
        Run.Commit commit = Orders.prepare(run, move(1, "us", 2), delete(2, 2L), set(4, "us", "late", 4));
        duringTheNextCommit(() -> Orders.compact(orders));

        commit.send();

        assertThat(rows()).containsExactly(row(1L, "us", "a", 2L), row(3L, "eu", "c", 1L));
        assertThat(Rows.filesUnder(directory, version == 2 ? "-deletes.parquet" : ".puffin"))
                .as("those of the first round are deleted")
                .hasSize(1);
        Orders.assertQuickToRead(orders.table);
    }

    @Test
    void aLargeCommitThatIsOvertakenIsTakenBackWhole() {
        Run run = start(create(3).orderedBy("version").allowIncompleteRows());
        commit(run, set(0, "eu", "stored", 0));
        List<List<Object>> changes =
                LongStream.range(1, 10_001).mapToObj(i -> move(i % 2, "us", i)).toList();
        Run.Commit commit = run.prepare(run.stage(Rows.batch(CHANGES, changes)), changes.size());
        duringTheNextCommit(() -> orders.append(orders.record(1L, "eu", "theirs", 0L)));

        commit.send();

        assertThat(rows()).containsExactly(row(0L, "us", "stored", 10_000L), row(1L, "us", "theirs", 9_999L));
    }

    @Test
    void aRowThatAnotherPipelineAddsDuringTheCommitIsReplaced() {
        IcebergTable sink = create(2);
        Run run = start(sink);
        Run other = start(sink, "other", CHANGES);
        Run.Commit commit = Orders.prepare(run, set(1, "eu", "ours", 0));
        duringTheNextCommit(() -> commit(other, set(1, "us", "theirs", 0)));

        commit.send();

        assertThat(rows()).containsExactly(row(1L, "eu", "ours", 0L));
    }

    @Test
    void anAppenderWhoOvertakesEveryRoundDoesNotStarveTheCommit() {
        Run run = start(create(2));
        commit(run, set(1, "eu", "a", 0), set(2, "eu", "b", 0));
        Run.Commit commit = Orders.prepare(run, delete(1, null));
        AtomicLong next = new AtomicLong(10);
        FaultyFileIO.onClose = location -> {
            if (location.endsWith("-deletes.parquet")) {
                orders.append(orders.record(next.getAndIncrement(), "us", "theirs", 0L));
            }
        };

        commit.send();
        FaultyFileIO.reset();
        commit(run, delete(12, null));

        assertThat(SourceTable.ids(rows())).containsExactly(2L, 10L, 11L);
    }

    @Test
    void aFencedCommitChangesNothing() {
        IcebergTable sink = create(2);
        Run zombie = start(sink);
        commit(zombie, set(1, "eu", "a", 0), set(2, "eu", "b", 0));
        Run.Commit late = Orders.prepare(zombie, delete(1, null));
        duringTheNextCommit(() -> start(sink));

        assertThatThrownBy(late::send).isInstanceOf(PositionConflictException.class);
        assertThat(rows()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2", "3"})
    void aCommitWithAnUnknownOutcomeIsSettledByMakingItAgain(String version) {
        try (LocalRestCatalog rest = LocalRestCatalog.start()) {
            IcebergCatalog lake = IcebergCatalog.of("lake", rest.properties());
            orders = Orders.create(lake, "orders", Integer.parseInt(version));
            Run run = start(orders.source().upsert("id").orderedBy("version"));
            commit(run, set(1, "eu", "a", 1), set(2, "eu", "b", 1), set(3, "eu", "c", 1));
            Run.Commit lost = Orders.prepare(run, move(1, "us", 2));
            rest.fail(LocalRestCatalog.Request.COMMIT, 504);
            assertThatThrownBy(lost::send).isInstanceOf(TransientException.class);
            lost.send();
            Run.Commit landed = Orders.prepare(run, delete(2, 5L));
            rest.failAfterApplying(LocalRestCatalog.Request.COMMIT, 504);
            assertThatThrownBy(landed::send).isInstanceOf(TransientException.class);
            landed.send();
            commit(run, set(2, "eu", "late", 4), move(1, "eu", 3));

            assertThat(rows()).containsExactly(row(1L, "eu", "a", 3L), row(3L, "eu", "c", 1L));
            Orders.assertQuickToRead(orders.table);
        }
    }

    @Test
    void aFaultWhileKeysAreLookedUpMayPass() {
        Run run = start(create(2));
        commit(run, set(1, "eu", "a", 0), set(2, "eu", "b", 0));
        Run.Commit commit = Orders.prepare(run, delete(2, null), move(1, "us", 1));
        FaultyFileIO.onRead = location -> {
            if (location.endsWith(".parquet")) {
                throw new IOException("connection reset");
            }
        };

        assertThatThrownBy(commit::send).isInstanceOf(TransientException.class);
        FaultyFileIO.reset();
        commit.send();

        assertThat(rows()).containsExactly(row(1L, "us", "a", 1L));
    }

    @Test
    void aChangeReplacesAllDuplicatesOfItsKeyAndOnlyThose() {
        Run run = start(create(2).orderedBy("version"));
        orders.append(orders.record(1L, "eu", "a", 1L), orders.record(1L, "eu", "latest", 5L));
        orders.in(FileFormat.AVRO).append(orders.record(1L, "us", "c", 2L), orders.record(2L, "us", "twin", null));
        orders.append(orders.record(2L, "eu", "twin", 1L));

        commit(run, set(1, "eu", "late", 4), move(1, "asia", 6));

        assertThat(rows())
                .containsExactlyInAnyOrder(
                        row(1L, "asia", "latest", 6L), row(2L, "us", "twin", null), row(2L, "eu", "twin", 1L));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void rowsThatOthersDeleteStayDeletedAndLendNoValues(int version) throws IOException {
        Run run = start(create(version).allowIncompleteRows());
        commit(run, set(1, "eu", "a", 0), set(2, "eu", "b", 0), set(3, "eu", "c", 0), set(4, "eu", "d", 0));
        DataFile file = Orders.tasks(orders.table).get(0).file();
        orders.deletePositions(file, 0);
        commit(run, move(1, "us", 1), delete(4, null));
        orders.table.refresh();
        orders.table
                .newRowDelta()
                .addDeletes(orders.equalityDeletes("id", orders.table.schema(), orders.record(2L, "eu", "", 0L)))
                .commit();
        commit(run, move(2, "us", 1));

        assertThat(rows()).containsExactly(row(1L, "us", null, 1L), row(2L, "us", null, 1L), row(3L, "eu", "c", 0L));
    }

    @Test
    void aCompactionDropsTheDeletesThatItCarriedOverIfTheyAreRolledBack() {
        IcebergTable sink = create(2);
        Run run = start(sink);
        commit(run, set(1, "eu", "a", 0), set(2, "eu", "b", 0), set(3, "eu", "c", 0));
        long planned = commit(run, delete(1, null));

        sink.maintenance()
                .on(new Meanwhile(() -> {
                    commit(run, delete(2, null));
                    duringTheNextCommit(() -> {
                        orders.table.refresh();
                        orders.table.manageSnapshots().rollbackTo(planned).commit();
                    });
                }))
                .compact();

        assertThat(rows()).containsExactly(row(2L, "eu", "b", 0L), row(3L, "eu", "c", 0L));
    }

    @Test
    void compactionsAndExpiryThatLeaveNoTraceOfAnUpsertNeedTheUsersWord() {
        IcebergTable sink = create(2);
        Run run = start(sink);
        commit(run, set(1, "eu", "a", 0), set(2, "eu", "b", 0), set(3, "us", "c", 0));
        commit(run, delete(1, null), delete(3, null));
        run.close();
        sink.maintenance().compact();
        Orders.compact(orders);
        orders.table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
        ((BaseTable) orders.table)
                .operations()
                .current()
                .previousFiles()
                .forEach(old -> orders.table.io().deleteFile(old.file()));

        assertThatThrownBy(() -> start(sink)).hasMessageContaining("RESUME_FROM_LAST_COMMIT");
        IcebergTable resuming = sink.onLostPosition(LostPosition.RESUME_FROM_LAST_COMMIT);
        try (SinkCommitter committer = resuming.openCommitter("events", CHANGES)) {
            assertThat(committer.position().orElseThrow().source().offsets()).containsEntry("events-0", 2000L);
        }
    }

    @Test
    void anUpgradeToVersion3TurnsDeleteFilesIntoVectors() {
        Run run = start(create(2));
        commit(run, set(1, "eu", "a", 0), set(2, "eu", "b", 0), set(3, "eu", "c", 0), delete(1, null));
        orders.table.updateProperties().set("format-version", "3").commit();

        commit(run, delete(2, null));

        assertThat(rows()).containsExactly(row(3L, "eu", "c", 0L));
        Orders.assertQuickToRead(orders.table);
    }

    @Test
    void aRollbackBringsRowsBackAndTakesDeletesAndTruncatesAway() {
        Run run = start(create(2).orderedBy("version"));
        long first = run.commit(run.stage(Orders.batch("events-0", 0, List.of(set(1, "eu", "a", 1)))));
        Run.Commit again = Orders.prepare(run, move(1, "us", 2), set(2, "eu", "b", 2));
        commit(run, delete(1, 5L), delete(2, 5L), truncate(6L));
        orders.table.refresh();
        orders.table.manageSnapshots().rollbackTo(first).commit();

        again.send();

        assertThat(rows()).containsExactly(row(1L, "us", "a", 2L), row(2L, "eu", "b", 2L));
    }

    @Test
    void aKeyIsFoundAfterItIsWidenedAndRenamed() {
        Schema narrow = Schemas.parse("id int, note string");
        Run run = start(sink().upsert("id").partitionedBy("bucket(1, id)"), "events", narrow);
        run.commit(run.stage(Rows.batch(narrow, List.of(row(-1, "a"), row(2, "b"), row(3, "c")))));
        Run.Commit begun = run.prepare(run.stage(Rows.batch(narrow, List.of(row(2, "narrow")))), 1);
        table().updateSchema().updateColumn("id", Types.LongType.get()).commit();
        table().updateSchema().renameColumn("id", "key").commit();
        begun.send();

        Run.append(sink().upsert("key"), Schemas.parse("key long, note string"), List.of(row(-1L, "wide")));

        assertThat(Orders.rows(table())).containsExactly(row(-1L, "wide"), row(2L, "narrow"), row(3L, "c"));
    }

    @Test
    void aKeyThatIsAlsoThePartitionIsFoundAfterThePipelineWidensIt() {
        IcebergTable sink =
                sink().upsert("id").partitionedBy("truncate(10, id)").evolving();
        Run.append(sink, Schemas.parse("id int, note string"), List.of(row(1, "a"), row(2, "b"), row(11, "c")));

        Run.append(sink, Schemas.parse("id long, note string"), List.of(row(1L, "wide"), row(11L, "wide")));

        assertThat(Orders.rows(table())).containsExactly(row(1L, "wide"), row(2L, "b"), row(11L, "wide"));
        Orders.assertQuickToRead(table());
    }

    @Test
    void aSoftDeleteKeepsAColumnThatWasAddedWhileItWasOnItsWay() {
        Run run = start(create(2).softDeletes("deleted"));
        Run.Commit commit = Orders.prepare(run, delete(1, null));
        orders.table.refresh();
        orders.table.updateSchema().addColumn("owner", Types.StringType.get()).commit();
        orders.table.updateSpec().removeField("region").addField("owner").commit();
        orders.append(orders.record(1L, "eu", "a", 0L, null, "ann"));

        commit.send();

        assertThat(rows()).containsExactly(row(1L, "eu", "a", 0L, true, "ann"));
    }

    @Test
    void aBranchBeginsWithTheRowsOfMainAndLeavesThemAlone() {
        IcebergTable sink = create(2);
        commit(start(sink), set(1, "eu", "a", 0), set(2, "eu", "b", 0));

        commit(start(sink.branch("audit")), move(1, "us", 1), delete(2, null));

        assertThat(rows()).containsExactly(row(1L, "eu", "a", 0L), row(2L, "eu", "b", 0L));
        long audit = orders.table.snapshot("audit").snapshotId();
        assertThat(Orders.values(
                        orders.table,
                        Rows.toList(IcebergGenerics.read(orders.table)
                                .useSnapshot(audit)
                                .build())))
                .containsExactly(row(1L, "us", "a", 1L));
    }

    @Test
    void aCommitReadsOnlyTheDataFilesThatAreNewToTheIndex() {
        Run run = start(create(2));
        commit(run, set(1, "eu", "a", 0), set(2, "eu", "b", 0), set(3, "eu", "c", 0), delete(3, null));
        orders.table.refresh();
        DataFile theirs = orders.file(List.of(orders.record(4L, "us", "d", 0L)));
        orders.append(theirs);
        List<String> reads = new ArrayList<>();
        FaultyFileIO.onRead = reads::add;

        commit(run, set(1, "us", "e", 0));
        commit(run, set(4, "us", "f", 0));

        assertThat(reads).filteredOn(read -> read.endsWith(".parquet")).containsOnly(theirs.location());
    }

    @AfterEach
    void closeOrders() {
        if (orders != null) {
            orders.close();
        }
    }

    private IcebergTable create(int version) {
        orders = Orders.create(catalog(), "orders", version);
        return orders.source().upsert("id");
    }

    private Run start(IcebergTable sink) {
        return start(sink, "events", CHANGES);
    }

    private List<List<Object>> rows() {
        return Orders.rows(orders.table);
    }
}
