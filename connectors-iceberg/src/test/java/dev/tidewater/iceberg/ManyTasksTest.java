package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Pipeline;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.internal.catalog.CatalogSettings;
import dev.tidewater.iceberg.internal.commit.TableSettings;
import dev.tidewater.iceberg.internal.write.StagedFiles;
import dev.tidewater.spi.Background;
import dev.tidewater.spi.Staged;
import dev.tidewater.spi.Workers;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What must stay small when a cluster's tasks bring many splits and files to one committer. */
class ManyTasksTest {
    private static final String INTERVAL = "tidewater.maintenance.interval-ms";
    private static final int A_PASS = 20;

    @TempDir
    Path directory;

    private IcebergCatalog lake;
    private IcebergTable table;

    @BeforeEach
    void describe() {
        lake = IcebergCatalog.local(directory);
        table = lake.table("db.t");
    }

    @Test
    void largePositionsShortenTheHistoryAndLeaveTheMetadataAtItsCeiling() {
        IcebergTable sink = table.property("tidewater.maintenance.max-history-bytes", "500000");
        String name = "a-long-name-".repeat(100);
        MemorySource source = MemorySource.of(Run.IDS);
        IntStream.range(0, 15).forEach(split -> source.append(name + split, 0L));
        for (long run = 0; run < A_PASS; run++) {
            source.append(name + 0, run);
            EmbeddedEngine.create().run(Pipeline.named("wide").read(source).write(sink));
        }

        table.maintenance().expireSnapshots();

        assertThat(metadata().snapshots()).hasSizeBetween(A_PASS + 1, 2 * A_PASS - 10);
        assertThat(TableMetadataParser.toJson(metadata()).length()).isBetween(480_000, 540_000);
    }

    @Test
    void aTaskHandsOverAHundredFilesAsOneManifest() {
        Schema twelve = Schemas.parse(
                IntStream.range(0, 12).mapToObj(i -> "c" + i + " int").collect(Collectors.joining(", ")));
        List<List<Object>> rows = IntStream.range(0, 100)
                .mapToObj(i -> Collections.<Object>nCopies(12, i))
                .toList();
        try (Run run = new Run(table.partitionedBy("c0"), "events", twelve)) {
            List<Staged> staged = run.stage(Rows.batch(twelve, rows));
            run.commit(staged);

            assertThat(staged).hasSize(1);
            List<Object> ids = read(Rows::read).stream().map(row -> row.get(0)).toList();
            assertThat(ids).hasSize(rows.size()).doesNotHaveDuplicates();
        }
    }

    @ParameterizedTest(name = "maintained: {0}, with {1} files, has {2} manifests")
    @CsvSource({"true, 10, 1", "true, 20000, 3", "false, 20000, 1"})
    void aCommitLeavesALongMergeOfManifestsToMaintenance(boolean maintained, int files, int manifests) {
        try (Run run = new Run(table.maintained(maintained).property("commit.manifest.min-count-to-merge", "2"))) {
            run.commit(absentFiles(run, 1, 1));
            run.commit(absentFiles(run, files, 1));
            run.commit(absentFiles(run, 1, 1));
        }

        int found = read(
                loaded -> loaded.currentSnapshot().allManifests(loaded.io()).size());
        assertThat(found).isEqualTo(manifests);
        assertThat(metadata().currentSnapshot().summary()).containsEntry("total-data-files", "" + (files + 2));
    }

    @Test
    void aCompactionOfManySmallFilesTakesFewRounds() {
        try (Run run = new Run(table)) {
            run.commit(absentFiles(run, 64_000, 1));
        }
        AtomicInteger rounds = new AtomicInteger();

        new Maintenance(
                        TableSettings.of(CatalogSettings.local(directory), List.of("db", "t")),
                        new IdleWorkers(rounds::incrementAndGet))
                .compact();

        assertThat(rounds).hasValue(8);
    }

    @Test
    void aLongCompactionGivesWayToExpiry() {
        IcebergTable sink = table.property(INTERVAL, "0").property("tidewater.maintenance.max-snapshots", "5");
        List<Integer> snapshotsAtRounds = new CopyOnWriteArrayList<>();
        try (Run run = new Run(sink);
                Background background = new Background()) {
            background.use(new IdleWorkers(() -> {
                snapshotsAtRounds.add(metadata().snapshots().size());
                Eventually.until("the next pass is due", () -> metadata().lastSequenceNumber() > 2 * A_PASS);
            }));
            run.committer.useBackground(background);
            run.commit(absentFiles(run, 100, 100 << 20));
            IntStream.range(2, A_PASS).forEach(commit -> run.commit(List.of()));
            Eventually.until("the first round", () -> !snapshotsAtRounds.isEmpty());
            IntStream.rangeClosed(0, A_PASS).forEach(commit -> run.commit(List.of()));
            Eventually.until("the second round", () -> snapshotsAtRounds.size() > 1);
        }

        assertThat(snapshotsAtRounds.get(1)).isLessThan(A_PASS);
    }

    private static List<Staged> absentFiles(Run run, int files, long bytes) {
        String writer = UUID.randomUUID().toString();
        return IntStream.range(0, files)
                .<Staged>mapToObj(number -> new StagedFiles.Single(
                        run.destination,
                        DataFiles.builder(PartitionSpec.unpartitioned())
                                .withPath("absent/" + writer + number + ".parquet")
                                .withFileSizeInBytes(bytes)
                                .withRecordCount(1)
                                .build()))
                .toList();
    }

    private TableMetadata metadata() {
        return read(loaded -> loaded.operations().current());
    }

    private <T> T read(Function<BaseTable, T> reader) {
        try (CatalogConnection connection = lake.open()) {
            return reader.apply((BaseTable) connection.table("db.t"));
        }
    }

    /** Tells of each round of a compaction, and rewrites nothing. */
    private record IdleWorkers(Runnable onRound) implements Workers {
        @Override
        public <T extends Serializable> List<T> run(List<? extends Work<T>> works, BooleanSupplier cancelled) {
            onRound.run();
            return List.of();
        }
    }
}
