package dev.tidewater.iceberg;

import static dev.tidewater.iceberg.SourceTable.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.Routes;
import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.spi.Background;
import dev.tidewater.testkit.Eventually;
import dev.tidewater.testkit.MemorySource;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Maintenance beside a pipeline. */
class MaintainedPipelineTest {
    private static final String INTERVAL = "tidewater.maintenance.interval-ms";
    private static final int A_PASS = 20;

    @TempDir
    Path directory;

    private IcebergCatalog lake;
    private IcebergTable table;

    @BeforeEach
    void describe() {
        lake = IcebergCatalog.of(
                "lake",
                Map.of(
                        "type",
                        "jdbc",
                        "uri",
                        "jdbc:sqlite:" + directory.resolve("catalog.db") + "?busy_timeout=60000",
                        "warehouse",
                        directory.toString(),
                        "io-impl",
                        FaultyFileIO.class.getName()));
        table = lake.table("db.t");
    }

    @AfterEach
    void reset() {
        FaultyFileIO.reset();
    }

    @Test
    void aNewTableSaysThatItIsMaintainedAndRefusesAMistakenProperty() {
        table.create("id long");

        assertThat(lake.describeTable("db.t").properties())
                .containsEntry("tidewater.maintenance.enabled", "true")
                .containsEntry("tidewater.maintenance.max-history-bytes", "3000000")
                .containsEntry("history.expire.max-snapshot-age-ms", "432000000");
        assertThatThrownBy(() -> lake.table("db.u")
                        .property("tidewater.maintenance.enable", "no")
                        .create("id long"))
                .hasMessageContaining("tidewater.maintenance.enable is not among [tidewater.maintenance.enabled");
        assertThatThrownBy(() -> lake.table("db.u").property(INTERVAL, "1m").create("id long"))
                .hasMessageContaining(INTERVAL + " is '1m', which is not a whole number");
    }

    @Test
    void aFirstRunPaysNothingAndOneOfManyShortRunsCompacts() {
        List<Long> files = new ArrayList<>();
        MemorySource source = MemorySource.of(Run.IDS);
        for (long run = 0; run < 12; run++) {
            source.append("split", run);
            EmbeddedEngine.create().run(Pipeline.named("short").read(source).write(table));
            files.add(count("db.t", "total-data-files"));
        }
        boundedRun(lake.table("db.first"), 2 * A_PASS);

        assertThat(files).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 1L, 2L, 3L);
        assertThat(ids("db.t")).isEqualTo(range(0, 12));
        assertThat(count("db.first", "total-data-files")).isEqualTo(2 * A_PASS);
    }

    @Test
    void anotherWritersTableIsMaintainedOnlyWhenAsked() {
        try (SourceTable theirs = SourceTable.of(directory.resolve("theirs"), Run.IDS)) {
            for (int i = 0; i < A_PASS / 2; i++) {
                theirs.append(theirs.record(-1L));
            }

            boundedRun(theirs.source(), A_PASS);
            theirs.table.refresh();
            assertThat(Rows.files(theirs.table)).hasSize(A_PASS / 2 + A_PASS);

            boundedRun(theirs.source().maintained(true), A_PASS);
            theirs.table.refresh();
            assertThat(Rows.files(theirs.table)).hasSize(1);
        }
    }

    @Test
    void routedTablesAreMaintainedThoughTheirCommittersComeAndGo() {
        MemorySource source = MemorySource.of(Schemas.parse("id long, kind string"));
        Pipeline pipeline = Pipeline.named("routed")
                .read(source)
                .write(Routes.byField(lake, "kind", "db.{value}").eachTable(each -> each.property(INTERVAL, "0")))
                .commitEvery(Duration.ofMillis(1));
        source.append("split", -1L, "a");
        try (Job job = EmbeddedEngine.create().parallelism(1).start(pipeline)) {
            for (long id = 0; id < 2 * A_PASS; id++) {
                long offset = source.append("split", id, id % 2 == 0 ? "a" : "b");
                Eventually.until(
                        job, "a commit", () -> job.progress().positions().getOrDefault("split", 0L) > offset);
            }
            Eventually.until(
                    job,
                    "both are compacted",
                    () -> count("db.a", "total-data-files") < 10 && count("db.b", "total-data-files") < 10);
        }
        assertThat(ids("db.a")).hasSize(A_PASS + 1);
        assertThat(ids("db.b")).hasSize(A_PASS);
    }

    @Test
    void commitsGoOnWhileACompactionHangsAndThenFailsAndItIsTriedAgain() {
        CountDownLatch hanging = new CountDownLatch(1);
        CompletableFuture<Void> release = new CompletableFuture<>();
        FaultyFileIO.onClose = location -> {
            if (location.contains("compacted-") && hanging.getCount() > 0) {
                hanging.countDown();
                release.join();
                throw new IOException("No space left on device");
            }
        };
        try (Run run = new Run(table.property(INTERVAL, "0"))) {
            try {
                range(0, A_PASS).forEach(run::commit);
                Eventually.until("a compaction hangs", () -> hanging.getCount() == 0);
                range(A_PASS, A_PASS + 3).forEach(run::commit);
                assertThat(count("db.t", "total-data-files")).isEqualTo(A_PASS + 3);
            } finally {
                release.complete(null);
            }
            Eventually.until("the next try", () -> count("db.t", "total-data-files") == 1);
        }
        assertThat(ids("db.t")).isEqualTo(range(0, A_PASS + 3));
        assertThat(Rows.filesUnder(directory, ".parquet")).hasSize(A_PASS + 3 + 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void aCompactionGetsThroughAlthoughUpsertsChangeItsFilesEveryTime(int version) {
        Schema schema = Schemas.parse("id long not null, value long");
        MemorySource source = MemorySource.of(schema);
        IcebergTable sink =
                table.upsert("id").property("format-version", "" + version).property(INTERVAL, "0");
        Map<Object, Object> expected = new ConcurrentHashMap<>();
        AtomicLong changes = new AtomicLong();
        Random random = new Random(version);
        // Every other commit has only hot keys, so that the next takes the last row of its file.
        Runnable change = () -> {
            long step = changes.incrementAndGet();
            LongStream cold = step % 2 == 0
                    ? LongStream.empty()
                    : LongStream.concat(LongStream.range(10 * step, 10 * step + 20), random.longs(8, 0, 10 * step));
            LongStream.concat(LongStream.of(-1, -2), cold).forEach(id -> {
                source.append("split", id, step);
                expected.put(id, step);
            });
        };
        // Every rewrite waits until several more upserts have been committed.
        AtomicBoolean streaming = new AtomicBoolean(true);
        FaultyFileIO.onClose = location -> {
            if (location.contains("compacted-") && !location.contains("-deletes")) {
                long before = changes.get();
                Eventually.until("more upserts", () -> changes.get() > before + 4 || !streaming.get());
            }
        };
        change.run();
        Pipeline pipeline = Pipeline.named("upserts").read(source).write(sink).commitEvery(Duration.ofMillis(1));
        try (Job job = EmbeddedEngine.create().parallelism(1).start(pipeline)) {
            Eventually.until(job, "two compactions that carried deletes over", () -> {
                change.run();
                Eventually.until(
                        job, "a commit", () -> job.progress().positions().equals(source.ends()));
                return compactionsWithDeletes() >= 2;
            });
            streaming.set(false);
        }

        assertThat(read("db.t", Rows::read).stream().collect(Collectors.toMap(row -> row.get(0), row -> row.get(1))))
                .isEqualTo(expected);
        assertThat(count("db.t", "total-data-files")).isLessThan(changes.get() / 2);
    }

    private long compactionsWithDeletes() {
        return read(
                "db.t",
                loaded -> StreamSupport.stream(loaded.snapshots().spliterator(), false)
                        .filter(snapshot -> snapshot.operation().equals(DataOperations.REPLACE))
                        .map(Snapshot::summary)
                        .filter(summary ->
                                summary.containsKey("added-data-files") && summary.containsKey("added-delete-files"))
                        .count());
    }

    /** Does what a coordinator does in a bounded run. */
    private static void boundedRun(IcebergTable sink, int commits) {
        try (Run run = new Run(sink);
                Background background = new Background()) {
            run.committer.useBackground(background);
            range(0, commits).forEach(run::commit);
            background.runFinished();
        }
    }

    private long count(String name, String total) {
        return read(
                name,
                loaded -> Long.parseLong(loaded.currentSnapshot().summary().get(total)));
    }

    private List<Long> ids(String name) {
        return read(name, Rows::read).stream()
                .map(row -> (Long) row.get(0))
                .sorted()
                .toList();
    }

    private <T> T read(String name, Function<Table, T> reader) {
        try (CatalogConnection connection = lake.open()) {
            return reader.apply(connection.table(name));
        }
    }
}
