package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidewater.PipelineException;
import dev.tidewater.local.JavaProcess;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogsTest {
    private static final int COMMITS = 10;

    @TempDir
    Path directory;

    @Test
    void anyonesJdbcCatalogReadsALocalCatalogWhateverItsPath() throws IOException {
        Path odd = directory.resolve("a b?c=d&e#f%20g'h;i+j");
        try (Run run = new Run(IcebergCatalog.local(odd).table("db.t"))) {
            run.commit(1, 2);
        }

        Map<String, String> properties = Map.of(
                "type",
                "jdbc",
                "uri",
                "jdbc:sqlite:" + odd.resolve("catalog.db").toUri(),
                "warehouse",
                odd.toString());
        try (JdbcCatalog plain =
                (JdbcCatalog) CatalogUtil.buildIcebergCatalog("local", properties, new Configuration())) {
            assertThat(Rows.read(plain.loadTable(TableIdentifier.of("db", "t"))))
                    .hasSize(2);
        }
        assertThat(Rows.filesUnder(odd, ".parquet")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "hadoop"})
    void processesThatCreateAndFillOneTableAtOnceLoseNoCommit(String kind) {
        List<JavaProcess> writers = new ArrayList<>();
        try {
            for (int i = 0; i < 2; i++) {
                writers.add(JavaProcess.of(Writer.class)
                        .flags(JavaProcess.QUICK_START)
                        .flags("-verbose:class")
                        .arguments(kind, directory.toString(), Integer.toString(i))
                        .start(directory.resolve(i + ".log")));
            }
            writers.forEach(writer -> writer.awaitSuccess(Duration.ofMinutes(3)));
        } finally {
            writers.forEach(JavaProcess::close);
        }

        try (CatalogConnection connection =
                catalog(kind, directory.resolve("lake")).open()) {
            assertThat(Rows.read(connection.table("db.t")).stream().map(row -> (Long) row.get(0)))
                    .containsExactlyInAnyOrderElementsOf(
                            LongStream.range(0, 2 * COMMITS).boxed().toList());
        }
        // Iceberg's manifest reader looks up Hadoop's stream class, so that much loads wherever the jar is present.
        assertThat(writers.get(0).log().contains("] org.apache.hadoop.conf.Configuration "))
                .as("Hadoop is set up for its own catalog only")
                .isEqualTo(kind.equals("hadoop"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "hadoop", "jdbc"})
    void filesAndTheirDirectoriesReachTheDiskBeforeTheMetadataThatNamesThem(String kind) throws IOException {
        Path table = directory.resolve("db/t");
        Path events = directory.resolve("events.jfr");
        try (Run run = new Run(catalog(kind, directory).table("db.t").partitionedBy("id"));
                Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withThreshold(Duration.ZERO);
            recording.start();
            run.commit(7);
            recording.dump(events);
        }

        List<String> synced = RecordingFile.readAllEvents(events).stream()
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .map(event -> table.relativize(Path.of(event.getString("path"))).toString())
                .map(path -> path.replaceAll("[^/.]+\\.", "*."))
                .toList();
        assertThat(synced)
                .containsSubsequence(
                        "data/id=7/*.parquet",
                        "data/id=7",
                        "data",
                        "",
                        "metadata/*.avro",
                        "metadata/*.avro",
                        "metadata",
                        "metadata/*.*.json",
                        "metadata");
    }

    @Test
    void secretsShowNeitherInPlansNorInErrors() {
        IcebergCatalog lake = IcebergCatalog.of(
                "lake",
                Map.of(
                        "type", "jdbc",
                        "warehouse", directory.toString(),
                        "uri", "jdbc:nodriver://me:first-secret@localhost/db?password=second-secret&x=third-secret",
                        "credential", "client:third-secret"));
        StringWriter trace = new StringWriter();

        catchThrowable(() -> lake.table("db.t").openCommitter("events", Run.IDS))
                .printStackTrace(new PrintWriter(trace));

        assertThat(lake + " " + lake.table("db.t") + " " + trace)
                .contains("lake.db.t", "No suitable driver", "jdbc:nodriver://me:***@localhost")
                .doesNotContain("-secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hadoop", "jdbc"})
    void aTableStoresNoPathThatDependsOnTheWorkingDirectory(String kind) {
        Path relative = Path.of("").toAbsolutePath().relativize(directory);
        IcebergCatalog lake = catalog(kind, relative);
        String data = relative.resolve("elsewhere").toString();
        try (Run run = new Run(lake.table("db.t").property("write.data.path", data))) {
            run.commit(1);
        }

        try (CatalogConnection connection = lake.open()) {
            Table table = connection.table("db.t");
            assertThat(table.currentSnapshot().manifestListLocation()).startsWith(directory + "/db/t/");
            assertThat(Rows.files(table).get(0).location()).startsWith(directory + "/elsewhere/");
        }
    }

    @Test
    void theWarehouseOfARestCatalogStaysAName() {
        IcebergCatalog lake = IcebergCatalog.of("lake", Map.of("type", "rest", "warehouse", "sales"));

        assertThat(lake.icebergProperties()).containsEntry("warehouse", "sales");
    }

    @Test
    void aMissingDriverWillNotPass() {
        IcebergCatalog lake = IcebergCatalog.of(
                "lake", Map.of("type", "jdbc", "uri", "jdbc:nodriver:db", "warehouse", directory.toString()));

        assertThatThrownBy(lake::open)
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContaining("No suitable driver");
    }

    @Test
    void aCatalogNeedsAType() {
        assertThatThrownBy(() -> IcebergCatalog.of("lake", Map.of("warehouse", "w")))
                .hasMessageContaining("needs the property 'type'");
    }

    @Test
    void aFileWhereTheCatalogShouldBeWillNotPass() throws IOException {
        Path file = Files.createFile(directory.resolve("file"));

        assertThatThrownBy(() -> new Run(IcebergCatalog.local(file).table("db.t")))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContainingAll(file.toString(), "FileAlreadyExists");
    }

    private static IcebergCatalog catalog(String kind, Path directory) {
        return kind.equals("local")
                ? IcebergCatalog.local(directory)
                : IcebergCatalog.of(
                        "lake",
                        Map.of(
                                "type",
                                kind,
                                "warehouse",
                                directory.toString(),
                                "uri",
                                "jdbc:sqlite:" + directory.resolve("catalog.db")));
    }

    /** One of two processes, each with a pipeline of its own. */
    static final class Writer {
        public static void main(String[] args) throws Exception {
            Path directory = Path.of(args[1]);
            int number = Integer.parseInt(args[2]);
            IcebergTable table = catalog(args[0], directory.resolve("lake"))
                    .table("db.t")
                    .property("commit.retry.num-retries", "100")
                    .property("commit.retry.min-wait-ms", "1")
                    .property("commit.retry.max-wait-ms", "10");
            table.openCommitter("warm-up", Run.IDS).close();
            Files.createFile(directory.resolve("ready-" + number));
            while (Files.notExists(directory.resolve("ready-" + (1 - number)))) {
                Thread.sleep(1);
            }
            try (Run run = new Run(table, "pipeline-" + number, Run.IDS)) {
                for (long i = 0; i < COMMITS; i++) {
                    run.commit(number * COMMITS + i);
                }
            }
        }
    }
}
