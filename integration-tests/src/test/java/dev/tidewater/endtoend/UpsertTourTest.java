package dev.tidewater.endtoend;

import static dev.tidewater.endtoend.EngineJvm.EMBEDDED;
import static dev.tidewater.endtoend.EngineJvm.FLINK;
import static dev.tidewater.endtoend.EngineJvm.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.embedded.EmbeddedEngine;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.local.JavaProcess;
import dev.tidewater.local.LocalKafka;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random changes, while engines are killed and replaced and two compactors are at work. For a longer campaign, set
 * {@code tidewater.upsert.visits} and {@code tidewater.upsert.seed}.
 */
class UpsertTourTest {
    private static final List<EngineJvm> TOUR = List.of(EMBEDDED, SPARK, FLINK);
    private static final List<String> TABLES = List.of(UpsertStream.UNORDERED, UpsertStream.ORDERED);
    private static final long SEED = Long.getLong("tidewater.upsert.seed", 1);
    private static final String POSITION = "tidewater.position.upsert";

    private final LocalKafka kafka = LocalKafka.shared();
    private final RandomChanges changes = new RandomChanges(kafka, SEED);
    private final Random random = new Random(SEED);
    private final AtomicLong filesWeCompacted = new AtomicLong();

    @TempDir
    Path warehouse;

    @Test
    void everyReaderFindsThePlainMap() throws Exception {
        IcebergCatalog lake = IcebergCatalog.local(warehouse);
        changes.produce(1000);
        catchUp();
        for (int visit = 0; visit < Integer.getInteger("tidewater.upsert.visits", TOUR.size()); visit++) {
            changes.produce(100);
            visit(TOUR.get(visit % TOUR.size()), visit, lake);
            assertThat(compactFromOutside(lake)).as("with no one to race").isTrue();
        }
        // Few enough to leave files with deletes, for the readers to apply.
        changes.produce(20);
        catchUp();

        assertThat(filesWeCompacted).hasPositiveValue();
        List<String> expected = changes.expected();
        assertThat(readWithIceberg(lake)).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(readWithSql(SPARK, "SparkQueries")).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(readWithSql(FLINK, "FlinkQueries")).containsExactlyInAnyOrderElementsOf(expected);
    }

    private void visit(EngineJvm engine, int number, IcebergCatalog lake) throws InterruptedException {
        try (JavaProcess stream = engine.command(UpsertStream.class, warehouse)
                .arguments(engine.toString(), kafka.bootstrapServers(), changes.topic, warehouse.toString())
                .start(warehouse.resolve("visit-" + number + ".log"))) {
            stream.awaitUntil(
                    () -> stream.log().split(OrdersStream.COMMITTED, -1).length > TABLES.size(),
                    StreamProcess.DEADLINE);
            try (Repeating producer = new Repeating(Duration.ofMillis(30), () -> changes.produce(20));
                    Repeating ours = new Repeating(Duration.ofMillis(400), () -> compact(lake));
                    Repeating theirs = new Repeating(Duration.ofMillis(700), () -> compactFromOutside(lake))) {
                awaitCommits(stream, lake);
                if (number % 2 == 0) {
                    changes.truncate();
                }
                awaitCommits(stream, lake);
                Thread.sleep(random.nextInt(300));
                assertThat(stream.isAlive()).as(stream.log()).isTrue();
                stream.kill();
            }
        }
    }

    private static void awaitCommits(JavaProcess stream, IcebergCatalog lake) {
        try (CatalogConnection connection = lake.open()) {
            for (Table table : TABLES.stream().map(connection::table).toList()) {
                String before = table.properties().get(POSITION);
                assertThat(before).as("the position's copy").isNotNull();
                stream.awaitUntil(
                        () -> {
                            table.refresh();
                            return !before.equals(table.properties().get(POSITION));
                        },
                        StreamProcess.DEADLINE);
            }
        }
    }

    private void catchUp() {
        UpsertStream.pipelines(kafka.bootstrapServers(), changes.topic, warehouse)
                .forEach(EmbeddedEngine.create()::run);
    }

    private void compact(IcebergCatalog lake) {
        TABLES.forEach(table -> filesWeCompacted.addAndGet(
                lake.table(table).maintenance().compact().dataFilesRemoved()));
    }

    /** Returns false if a commit got in its way. */
    private static boolean compactFromOutside(IcebergCatalog lake) {
        try (CatalogConnection connection = lake.open()) {
            TABLES.forEach(table -> OutsideMaintenance.compact(connection.table(table)));
            return true;
        } catch (ValidationException | CommitFailedException lostTheRace) {
            return false;
        }
    }

    private static List<String> readWithIceberg(IcebergCatalog lake) {
        try (CatalogConnection connection = lake.open()) {
            assertThat(TABLES)
                    .allSatisfy(table -> assertThat(
                                    connection.table(table).currentSnapshot().summary())
                            .containsEntry("total-equality-deletes", "0")
                            .doesNotContainEntry("total-position-deletes", "0"));
        }
        return TABLES.stream()
                .flatMap(table -> new StoredRows(lake)
                        .of(table).stream()
                                .map(row -> IntStream.range(0, 4)
                                        .mapToObj(column -> " " + row.get(column))
                                        .collect(Collectors.joining("", table, ""))))
                .toList();
    }

    private List<String> readWithSql(EngineJvm engine, String program) throws IOException {
        String query = TABLES.stream()
                .map(table -> "SELECT CONCAT_WS(' ', '%s', CAST(id AS STRING), region, note, CAST(version AS STRING))"
                                .formatted(table)
                        + " FROM lake." + table)
                .collect(Collectors.joining(" UNION ALL "));
        Path rows = warehouse.resolve(engine + ".rows");
        Path programs = Path.of("../examples/on-" + engine + "/target/test-classes");
        try (JavaProcess reader = engine.command(
                        "dev.tidewater.examples.sql." + program,
                        warehouse,
                        classPath -> programs.toAbsolutePath() + File.pathSeparator + classPath)
                .arguments(warehouse.toString(), query, rows.toString())
                .start(warehouse.resolve(engine + ".log"))) {
            reader.awaitSuccess(StreamProcess.DEADLINE);
        }
        return Files.readAllLines(rows);
    }
}
