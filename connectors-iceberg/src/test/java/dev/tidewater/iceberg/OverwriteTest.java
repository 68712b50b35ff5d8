package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Pipeline;
import dev.tidewater.PipelineException;
import dev.tidewater.Sink;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.spi.PositionConflictException;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.engine.Claim;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.Task;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OverwriteTest extends CatalogTest {
    private static final Schema SALES = Schemas.parse("id long, region string");

    @Test
    void allRowsAreReplacedInOneSnapshotAndAReplayChangesNothing() {
        write(sink(), row(1L, "eu"), row(2L, "us"));
        Run run = start(sink().overwrite(), "events", SALES);
        Snapshot claim = table().currentSnapshot();
        Run.Commit commit = prepare(run, row(3L, "eu"));
        assertThat(ids()).containsExactly(1L, 2L);

        long snapshot = commit.send();
        others(row(4L, "eu"));

        assertThat(commit.send()).isEqualTo(snapshot);
        assertThat(ids()).containsExactly(3L, 4L);
        assertThat(table().snapshot(snapshot).parentId()).isEqualTo(claim.snapshotId());
        assertThat(table().snapshot(snapshot).operation()).isEqualTo("overwrite");
    }

    @Test
    void aFencedOverwriteReplacesNothing() {
        write(sink(), row(1L, "eu"));
        Run.Commit late = prepare(start(sink().overwrite(), "events", SALES), row(2L, "eu"));
        start(sink().overwrite(), "events", SALES);

        assertThatThrownBy(late::send).isInstanceOf(PositionConflictException.class);
        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void aTableIsRewrittenFromItselfAndEmptiedOnlyWithLeave() {
        write(sink(), row(1L, "eu"), row(2L, "us"));
        long first = table().currentSnapshot().snapshotId();

        run(Pipeline.named("trim").read(sink()).filter("id > 1").write(sink().overwrite()));
        assertThat(ids()).containsExactly(2L);

        Pipeline nothing = Pipeline.named("trim").read(sink()).filter("id > 2").write(sink().overwrite());
        assertThatThrownBy(() -> run(nothing)).hasMessageContaining("add .allowEmpty()");
        run(nothing.flow().write(sink().overwrite().allowEmpty()));
        assertThat(ids()).isEmpty();

        run(Pipeline.named("restore").read(sink().atSnapshot(first)).write(sink().overwrite()));
        assertThat(ids()).containsExactly(1L, 2L);
    }

    @Test
    void rowsThatArriveAfterATableWasReadForItsOwnOverwriteAreNotLost() {
        write(sink(), row(1L, "eu"));
        Pipeline rewrite = Pipeline.named("rewrite").read(sink()).write(sink().overwrite());
        try (Coordinator coordinator = Coordinator.submit(rewrite, true)) {
            others(row(2L, "eu"));
            Claim claim = coordinator.claim();
            try (Task task = new Task(claim.tasks())) {
                task.assign(claim.work());
                while (!task.isDone()) {
                    task.poll(Duration.ZERO);
                }
                assertThatThrownBy(() -> coordinator.commit(List.of(task.flush())))
                        .hasMessageContaining("another writer changed rows of the table");
            }
        }
        assertThat(ids()).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFilterReplacesWholeFilesByPartitionOrByStatistics(boolean partitioned) {
        IcebergTable table = partitioned ? sink().partitionedBy("region") : sink();
        write(table, row(1L, "eu"));
        write(table, row(2L, "us"));
        write(table, row(3L, null));

        write(table.overwriteWhere("region <> 'us'"), row(4L, "asia"));

        assertThat(ids()).containsExactly(2L, 3L, 4L);
    }

    @Test
    void aRowOutsideTheFilterIsABadRecord() {
        write(sink().partitionedBy("region"), row(1L, "eu"));

        for (String region : new String[] {"us", null}) {
            assertThatExceptionOfType(BadRecordException.class)
                    .isThrownBy(() -> write(sink().overwriteWhere("region = 'eu'"), row(2L, "eu"), row(3L, region)))
                    .withMessageContaining(
                            "offset 1: the row is not among those that are being replaced, where region");
        }
        assertThat(ids()).containsExactly(1L);
    }

    @Test
    void aFilterThatCutsThroughAFileIsRefusedBeforeAnyRowIsRead() {
        write(sink(), row(1L, "eu"), row(2L, "us"));
        long before = table().currentSnapshot().snapshotId();

        assertThatThrownBy(() -> write(sink().overwriteWhere("region = 'eu'"), row(3L, "eu")))
                .hasMessageContaining("cannot start")
                .hasMessageContaining(".parquet may hold both rows where region = 'eu' and other rows");
        assertThat(table().currentSnapshot().snapshotId()).isEqualTo(before);
    }

    @Test
    void modesThatCannotWorkAreRefusedAtStart() {
        assertThatThrownBy(() -> write(sink().overwriteWhere("id + 1 > 5"), row(1L, "eu")))
                .hasMessageContaining("compare columns with constants");
        assertThatThrownBy(() -> write(sink().overwriteWhere("country = 'EU'"), row(1L, "eu")))
                .hasMessageContaining("'country'");
        assertThatThrownBy(() -> write(sink().replacePartitions(), row(1L, "eu")))
                .hasMessageContaining("the table is not partitioned");
        assertThat(catalog().hasTable(name)).isFalse();
    }

    @Test
    void onlyPartitionsThatGetRowsAreReplaced() {
        write(sink().partitionedBy("region"), row(1L, "eu"), row(2L, "us"), row(3L, null));

        write(sink().replacePartitions(), row(4L, "eu"), row(5L, null), row(6L, "asia"));
        assertThat(ids()).containsExactly(2L, 4L, 5L, 6L);

        write(sink().replacePartitions().allowEmpty());
        assertThat(ids()).containsExactly(2L, 4L, 5L, 6L);
    }

    @Test
    void partitionsAreAlsoReplacedInFilesOfAnEarlierPartitioning() {
        write(sink(), row(1L, "eu"), row(2L, "eu"));
        write(sink(), row(11L, "us"), row(25L, "us"));
        table().updateSpec().addField("region").commit();
        write(sink(), row(3L, "asia"), row(31L, "eu"));
        table().updateSpec()
                .removeField("region")
                .addField(Expressions.truncate("id", 10))
                .commit();

        write(sink().replacePartitions(), row(5L, "eu"));
        assertThat(ids()).containsExactly(5L, 11L, 25L, 31L);

        assertThatThrownBy(() -> write(sink().replacePartitions(), row(12L, "us")))
                .hasMessageContaining("may hold both rows of the partitions that are being replaced and other rows");
        assertThat(ids()).containsExactly(5L, 11L, 25L, 31L);
    }

    @Test
    void filesHandedOverInManifestsReplaceTheirPartitions() {
        List<String> columns = new ArrayList<>(List.of("id long"));
        LongStream.range(0, 399).forEach(i -> columns.add("c" + i + " int"));
        sink().partitionedBy("id").create(String.join(", ", columns));
        start().commit(0, 31, 99);
        Run run = start(sink().replacePartitions(), "events", Run.IDS);
        Run.Commit commit = run.prepare(LongStream.range(0, 32).toArray());
        assertThat(commit.staged).as("a manifest of 30 files, and 2 files").hasSize(3);

        commit.send();

        assertThat(ids()).hasSize(33).doesNotHaveDuplicates().contains(99L);
        assertThat(table().currentSnapshot().operation()).isEqualTo("overwrite");
        assertThat(table().currentSnapshot().summary()).containsEntry("total-records", "33");
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "delete"})
    void anotherWritersChangeToTheReplacedRowsRefusesTheOverwrite(String change) {
        write(sink().partitionedBy("region"), row(1L, "eu"), row(2L, "us"));
        List<Run.Commit> commits = new ArrayList<>();
        for (IcebergTable mode :
                List.of(sink().overwrite(), sink().overwriteWhere("region = 'eu'"), sink().replacePartitions())) {
            commits.add(prepare(start(mode, "overwrite-" + commits.size(), SALES), row(3L, "eu")));
        }
        if (change.equals("append")) {
            others(row(4L, "eu"));
        } else {
            table().newDelete()
                    .deleteFromRowFilter(Expressions.equal("region", "eu"))
                    .commit();
        }
        List<Long> before = ids();

        assertThat(commits)
                .allSatisfy(commit -> assertThatThrownBy(commit::send)
                        .isExactlyInstanceOf(PipelineException.class)
                        .hasMessageContaining("another writer changed rows")
                        .hasMessageContaining("(" + change + ", snapshot"));
        assertThat(ids()).isEqualTo(before);
    }

    @Test
    void aRecoveryRemembersWhenTheOverwriteBegan() {
        write(sink(), row(1L, "eu"));
        Run run = start(sink().overwrite(), "events", SALES);
        others(row(2L, "eu"));
        run.claimAgain();

        assertThatThrownBy(prepare(run, row(3L, "eu"))::send).hasMessageContaining("another writer changed rows");
    }

    @Test
    void writesToOtherRowsAndCompactionDoNotStandInTheWay() throws Exception {
        write(sink().partitionedBy("region"), row(1L, "eu"), row(2L, "us"));
        Run.Commit commit = prepare(start(sink().overwriteWhere("region = 'eu'"), "events", SALES), row(3L, "eu"));
        others(row(4L, "us"));
        compact();

        commit.send();

        assertThat(ids()).containsExactly(2L, 3L, 4L);
    }

    @Test
    void expiryThatHidesWhatOthersDidRefusesTheOverwrite() {
        write(sink(), row(1L, "eu"));
        Run.Commit commit = prepare(start(sink().overwrite(), "events", SALES), row(3L, "eu"));
        others(row(2L, "eu"));
        table().newAppend().commit();
        expireAllButTheCurrentSnapshot();

        assertThatThrownBy(commit::send).hasMessageContaining("what other writers did meanwhile is unknown");
        assertThat(ids()).containsExactly(1L, 2L);
    }

    @Test
    void anAppendDoesNotGoOnFromTheOffsetsOfAnUnfinishedOverwrite() {
        start(sink().overwrite(), "events", SALES);
        Run first = start(sink(), "events", SALES);
        prepare(first, row(1L, "eu")).send();
        start(sink().overwrite(), "events", SALES);

        assertThatThrownBy(() -> start(sink(), "events", SALES)).hasMessageContaining("overwrite that did not finish");

        Run finished = start(sink().overwrite(), "events", SALES);
        prepare(finished, row(2L, "eu")).send();
        finished.claimAgain();
        prepare(start(sink(), "events", SALES), row(3L, "eu")).send();
        assertThat(ids()).containsExactly(2L, 3L);
    }

    @Test
    void thePlanNamesTheMode() {
        IcebergCatalog lake = catalog();

        Sink everything = lake.table("db.prices").overwrite();
        Sink europe = lake.table("db.sales").overwriteWhere("region = 'eu'");
        Sink days = lake.table("db.clicks").partitionedBy("day(ts)").replacePartitions();
        Sink draft = lake.table("db.prices").branch("audit").overwrite().allowEmpty();

        assertThat(everything).hasToString("Iceberg table local.db.prices (replacing all rows)");
        assertThat(europe).hasToString("Iceberg table local.db.sales (replacing rows where region = 'eu')");
        assertThat(days).hasToString("Iceberg table local.db.clicks partitioned by day(ts) (replacing partitions)");
        assertThat(draft).hasToString("Iceberg table local.db.prices on branch audit (replacing all rows)");
    }

    private void others(List<Object> row) {
        prepare(start(sink(), "others", SALES), row).send();
    }

    private static Run.Commit prepare(Run run, List<Object> row) {
        List<Staged> staged = run.stage(Rows.batch(SALES, List.of(row)));
        return run.prepare(staged, 1);
    }

    /** Runs a pipeline of a new name, so that an append reads all of its source. */
    private static void write(Sink sink, List<?>... rows) {
        MemorySource source = MemorySource.of(SALES);
        for (List<?> row : rows) {
            source.append("a", row.toArray());
        }
        run(Pipeline.named("p" + UUID.randomUUID()).read(source).write(sink));
    }

    private static void run(Pipeline pipeline) {
        EmbeddedEngine.create().parallelism(1).run(pipeline);
    }
}
