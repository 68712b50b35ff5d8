package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.SideTables.readAll;
import static dev.tidewater.iceberg.SideTables.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelinePosition;
import dev.tidewater.Routes;
import dev.tidewater.RunResult;
import dev.tidewater.TableRef;
import dev.tidewater.TakenOverException;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.spi.OutgrownSchemaException;
import dev.tidewater.spi.TransientException;
import dev.tidewater.spi.Upsert;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoutesTest {
    private static final String ANCHOR = "db.tidewater_routes";

    private final MemorySource source = MemorySource.of(Schemas.parse("id long, type string"));
    private IcebergCatalog lake;
    private SideTables tables;
    private Routes routes;

    @BeforeEach
    void open(@TempDir Path warehouse) {
        lake = IcebergCatalog.local(warehouse);
        tables = new SideTables(lake);
        routes = Routes.byField(lake, "type", "db.{value}");
    }

    @Test
    void eachRowGoesToTheTableOfItsValueAndIdleTablesGetNoCommit() {
        append("a", 1, "click", "View", "CLICK");
        append("b", 4, "view");
        assertThat(run(to(routes)).rowsWritten()).isEqualTo(4);
        long idle = tables.snapshot("db.view");
        append("b", 5, "click");

        run(to(routes));

        assertThat(lake.tables("db")).containsExactly("db.click", ANCHOR, "db.view");
        assertThat(ids("db.click")).containsExactlyInAnyOrder(1L, 3L, 5L);
        assertThat(ids("db.view")).containsExactlyInAnyOrder(2L, 4L);
        assertThat(tables.snapshot("db.view")).isEqualTo(idle);
        assertThat(tables.rows(ANCHOR)).isEmpty();
    }

    @Test
    void anExpressionChoosesTablesThatAreSetUpAsAsked() {
        append("a", 1, "x", "y", "z");

        run(to(Routes.byExpression(lake, "id % 2", "db.part_{value}").eachTable(table -> table.partitionedBy("type"))));

        assertThat(ids("db.part_1")).containsExactlyInAnyOrder(1L, 3L);
        assertThat(ids("db.part_0")).containsExactly(2L);
        try (CatalogConnection connection = lake.open()) {
            assertThat(connection.table("db.part_0").spec().isPartitioned()).isTrue();
        }
    }

    @Test
    void aValueThatCannotBeANameIsABadRecord() {
        append("a", 0, "ok", "other.table", "../up", "a`b", "", null, "x".repeat(201), "tidewater_routes", "ok");
        assertThatThrownBy(() -> run(to(routes)))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining(
                        "a, offset 1: field 'type' is \"other.table\", which cannot be in a table's name");

        RunResult result = run(to(routes).deadLetters(lake.table("dead.letters")));

        assertThat(result.rowsWritten()).isEqualTo(2);
        assertThat(lake.tables("db")).containsExactly("db.ok", ANCHOR);
        assertThat(tables.column("dead.letters", "source_offset")).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L);
    }

    @Test
    void theCapCountsTheTablesOfEarlierRunsAndOfOtherTasks() {
        append("a", 1, "one");
        run(to(routes.atMost(2)));
        append("a", 2, "two");
        append("b", 3, "three");

        assertThatThrownBy(() -> EmbeddedEngine.create().parallelism(2).run(to(routes.atMost(2))))
                .hasMessageContaining("would be route number 3, and there may be 2");

        run(to(routes.atMost(3)));
        assertThat(ids("db.two")).containsExactly(2L);
        assertThat(ids("db.three")).containsExactly(3L);
    }

    @Test
    void aCrashBetweenTheCommitsNeitherDoublesAnOldRouteNorLosesANewOne() {
        append("a", 1, "old", "new", "old");
        run(to(routes));
        tables.undoLastCommit(ANCHOR);
        lake.purgeTableIfExists("db.new");
        append("a", 4, "old");

        assertThat(run(to(routes)).rowsRead()).isEqualTo(4);

        assertThat(ids("db.old")).containsExactlyInAnyOrder(1L, 3L, 4L);
        assertThat(ids("db.new")).containsExactly(2L);
    }

    @Test
    void aRuleThatChangesAfterACrashBetweenTheCommitsStopsTheRunUntilItIsPutBack() {
        append("a", 1, "x", "y");
        run(to(routes));
        tables.undoLastCommit(ANCHOR);
        Pipeline changed = to(Routes.byField(lake, "type", "db.new_{value}"));

        assertThatThrownBy(() -> run(changed)).hasMessageContainingAll("cut short", "{a=2}", "accept()");

        run(to(routes));
        append("a", 3, "x");
        run(changed);
        assertThat(ids("db.x")).containsExactly(1L);
        assertThat(ids("db.new_x")).containsExactly(3L);
    }

    @Test
    void recordsThatSwapTablesAreNoticedAndTheUserMayAcceptThat() {
        append("a", 1, "x", "x", "x", "x");
        run(to(Routes.byExpression(lake, "id % 2", "db.t{value}")));
        tables.undoLastCommit(ANCHOR);
        Pipeline swapped = to(Routes.byExpression(lake, "(id + 1) % 2", "db.t{value}"));
        assertThatThrownBy(() -> run(swapped)).hasMessageContaining("now go to other tables");

        assertThat(PipelinePosition.of(swapped).accept()).isTrue();

        assertThat(run(swapped).rowsRead()).isEqualTo(4);
        assertThat(PipelinePosition.of(swapped).accept()).isFalse();
    }

    @Test
    void aCommitThatIsRepeatedInPartsIsCheckedAndStoredAsAWhole() {
        append("a", 1, "t", "t");
        append("b", 3, "t");
        run(to(routes));
        tables.undoLastCommit(ANCHOR);
        append("a", 4, "t");
        try (Coordinator stream = Coordinator.submit(to(routes), false)) {
            Claim claim = stream.claim();
            stream.commit(
                    List.of(readAll(new Claim(claim.tasks(), stream.backlog().subList(0, 1), false))));
            assertThat(stream.progress().commits()).isZero();

            stream.commit(List.of(readAll(new Claim(claim.tasks(), stream.backlog(), false))));

            assertThat(stream.progress().positions()).isEqualTo(source.ends());
        }
        assertThat(ids("db.t")).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
    }

    @Test
    void aRunThatWasTakenOverByOneWithAnotherRuleCommitsToNoRoute() {
        append("a", 1, "t");
        try (Coordinator old = Coordinator.submit(to(routes), true)) {
            TaskResult late = readAll(old.claim());
            run(to(Routes.byField(lake, "type", "db.new_{value}")));

            assertThatThrownBy(() -> old.commit(List.of(late))).isInstanceOf(TakenOverException.class);
        }
        assertThat(ids("db.t")).isEmpty();
    }

    @Test
    void aRouteRemembersATruncateAndDropsTheOlderRowsThatComeLate() {
        MemorySource changes = MemorySource.of(Schemas.parse("id long, type string, lsn long, _change string"));
        Pipeline pipeline = Pipeline.named("p")
                .read(changes)
                .write(routes.eachTable(table -> table.upsert("id").orderedBy("lsn")));
        changes.append("in-0", 1L, "t", 1L, "insert");
        changes.append("in-0", null, "t", 5L, "truncate");
        run(pipeline);
        changes.append("in-1", 2L, "t", 4L, "insert");
        changes.append("in-1", 3L, "t", 6L, "insert");

        run(pipeline);

        assertThat(ids("db.t")).containsExactly(3L);
    }

    @Test
    void aRouteRefusesATruncateWithoutAnOrderIfItsTopicHasOtherPartitions() {
        MemorySource changes = MemorySource.of(Schemas.parse("id long, type string, _change string"));
        Pipeline pipeline = Pipeline.named("p").read(changes).write(routes.eachTable(table -> table.upsert("id")));
        changes.append("in-0", 1L, "t", "insert");
        changes.append("in-1", 1L, "other", "insert");
        run(pipeline);
        changes.append("in-0", null, "t", "truncate");

        assertThatThrownBy(() -> run(pipeline)).hasMessageContaining("in-0, offset 1, has no ordering value");
    }

    @Test
    void aRouteThatUpsertsDoesNotGoBackToRowsThatAreReadAgain() {
        MemorySource changes = MemorySource.of(Schemas.parse("id long, type string, v string"));
        Routes upserting = routes.eachTable(table -> table.upsert("id"));
        Pipeline pipeline = Pipeline.named("p").read(changes).write(upserting);
        changes.append("a", 1L, "t", "old");
        changes.append("a", 1L, "t", "new");
        changes.append("a", 2L, "t", "old");
        run(pipeline);
        tables.undoLastCommit(ANCHOR);
        changes.append("a", 2L, "t", "newer");

        run(pipeline);

        assertThat(upserting.upserting()).contains(Upsert.by("id"));
        assertThat(tables.column("db.t", "v")).containsExactlyInAnyOrder("new", "newer");
    }

    @Test
    void aLateCommitOfTheOldOwnerMakesTheNewOneClaimAgain() {
        append("a", 1, "t");
        run(to(routes));
        append("a", 2, "t", "t");
        try (Coordinator old = Coordinator.submit(to(SideTables.interruptible(routes)), true)) {
            TaskResult late = readAll(old.claim());
            append("a", 4, "t");
            try (Coordinator next = Coordinator.submit(to(routes), true)) {
                List<TaskResult> overlapping = new ArrayList<>();
                SideTables.beforeNextRoute(() -> overlapping.add(readAll(next.claim())));
                assertThatThrownBy(() -> old.commit(List.of(late))).isInstanceOf(TakenOverException.class);

                next.commit(overlapping);

                assertThat(next.isFinished()).isFalse();
                assertThatThrownBy(next::backlog).isInstanceOf(OutgrownSchemaException.class);
                assertThatThrownBy(next::findNewSplits).isInstanceOf(TransientException.class);
                assertThatThrownBy(next::verifyFinished).isInstanceOf(TransientException.class);
                next.commit(List.of(readAll(next.claim())));
                next.verifyFinished();
            }
        }
        assertThat(ids("db.t")).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
    }

    @Test
    void anOldOwnerCannotWriteWhereALaterOneHasPrunedItsMarks() {
        append("a", 1, "t");
        run(to(routes));
        append("a", 2, "t");
        try (Coordinator old = Coordinator.submit(to(SideTables.interruptible(routes)), true)) {
            TaskResult late = readAll(old.claim());
            SideTables.beforeNextRoute(() -> {
                run(to(routes));
                append("a", 3, "t");
                run(to(routes));
            });

            old.commit(List.of(late));

            assertThatThrownBy(old::claim).isInstanceOf(TakenOverException.class);
        }
        assertThat(ids("db.t")).containsExactlyInAnyOrder(1L, 2L, 3L);
    }

    @Test
    void aTableSourceKeepsTheNamesOfSplitsThatAStreamFoundAfterItsClaim() {
        Pipeline fill = Pipeline.named("fill").read(source).write(lake.table("in.events"));
        append("a", 1, "t");
        run(fill);
        Pipeline pipeline =
                Pipeline.named("p").read(lake.table("in.events").stream()).write(routes);
        run(pipeline);
        try (Coordinator stream = Coordinator.submit(pipeline, false)) {
            Claim claim = stream.claim();
            append("a", 2, "t");
            run(fill);
            stream.commit(List.of(readAll(new Claim(claim.tasks(), stream.findNewSplits(), false))));
        }
        tables.undoLastCommit(ANCHOR);
        append("a", 3, "t");
        run(fill);

        assertThat(run(pipeline).rowsRead()).isEqualTo(2);

        assertThat(ids("db.t")).containsExactlyInAnyOrder(1L, 2L, 3L);
    }

    @Test
    void aLostAnchorIsReportedBeforeAnyRowIsWrittenTwice() {
        append("a", 1, "t");
        run(to(routes));
        lake.dropTable(ANCHOR);

        assertThatThrownBy(() -> run(to(routes))).hasMessageContaining("another table than the present anchor");

        assertThat(ids("db.t")).containsExactly(1L);
    }

    @Test
    void whatCannotWorkIsRefusedByName() {
        append("a", 1, "t");
        assertThatThrownBy(() -> Routes.byField(lake, "type", "db.all")).hasMessageContaining("must hold {value}");
        assertThatThrownBy(() -> Routes.byTopic(lake, "(a)", "db.{2}")).hasMessageContaining("{topic} or {1}");
        assertThatThrownBy(() -> run(to(Routes.byField(lake, "kind", "db.{value}"))))
                .hasMessageContaining("cannot start: Routing needs a column 'kind'");
        assertThatThrownBy(() -> run(to(routes.eachTable(TableRef::overwrite))))
                .hasMessageContaining("cannot be a route, since it is overwritten");
        assertThatThrownBy(() -> run(to(routes.eachTable(table -> table.partitionedBy("day(ts)")))))
                .hasMessageContaining("cannot start")
                .hasMessageContaining("ts");
        assertThatThrownBy(() -> run(to(Routes.byTopic(lake, "db.{topic}")))).hasMessageContaining("from no topic");
    }

    private Pipeline to(Routes sink) {
        return Pipeline.named("p").read(source).write(sink);
    }

    private void append(String split, long firstId, String... types) {
        for (int i = 0; i < types.length; i++) {
            source.append(split, firstId + i, types[i]);
        }
    }

    private List<Object> ids(String table) {
        return tables.column(table, "id");
    }
}
