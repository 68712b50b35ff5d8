package dev.tidewater.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.testkit.Eventually;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Makes many small commits with a short retention, and compares the table early on with the table at the end. With
 * {@code -Dtidewater.commits=5000} it compares commits 500 and 5,000.
 */
class ManyCommitsTest {
    private static final int COMMITS = Integer.getInteger("tidewater.commits", 240);
    private static final int EARLY = Math.max(80, COMMITS / 10);
    // Sizes rise and fall with each pass, so they are averaged over the commits that lead up to the one compared.
    private static final int WINDOW = Math.min(200, EARLY / 2);
    private static final int ROWS = 100;
    private static final int PASS = 20;

    private record Sample(double millis, long metadataBytes, long dataFiles) {}

    @Test
    void metadataAndDataFilesDoNotGrowWithTheCommits(@TempDir Path directory) throws IOException {
        IcebergCatalog lake = IcebergCatalog.local(directory);
        IcebergTable sink = lake.table("db.t")
                .property("tidewater.maintenance.interval-ms", "0")
                .property("history.expire.max-snapshot-age-ms", "0")
                .property("history.expire.min-snapshots-to-keep", "20")
                .property("write.metadata.previous-versions-max", "20");
        List<Sample> samples = new ArrayList<>();
        try (Run run = new Run(sink);
                CatalogConnection connection = lake.open()) {
            BaseTable table = (BaseTable) connection.table("db.t");
            for (int commit = 0; commit < COMMITS; commit++) {
                Run.Commit next = run.prepare(LongStream.range((long) commit * ROWS, (commit + 1L) * ROWS)
                        .toArray());
                long start = System.nanoTime();
                next.send();
                double millis = (System.nanoTime() - start) / 1e6;
                // These commits come without a pause, so on a busy machine a pass may need time to keep up.
                Eventually.until(
                        "expiry keeps up",
                        () -> table.operations().refresh().snapshots().size() < 3 * PASS);
                TableMetadata metadata = table.operations().current();
                samples.add(new Sample(
                        millis,
                        table.io().newInputFile(metadata.metadataFileLocation()).getLength(),
                        Long.parseLong(metadata.currentSnapshot().summary().get("total-data-files"))));
            }
            Sample early = summary(samples.subList(EARLY - WINDOW, EARLY));
            Sample late = summary(samples.subList(COMMITS - WINDOW, COMMITS));
            System.out.printf("At commit %d: %s%nAt commit %d: %s%n", EARLY, early, COMMITS, late);

            assertThat((double) late.metadataBytes()).isLessThan(1.5 * early.metadataBytes());
            assertThat(late.dataFiles()).isLessThan(3 * PASS);
        }

        try (CatalogConnection connection = lake.open()) {
            assertThat(Rows.read(connection.table("db.t")).stream()
                            .map(row -> (Long) row.get(0))
                            .sorted()
                            .toList())
                    .isEqualTo(SourceTable.range(0, (long) COMMITS * ROWS));
        }
        assertThat(Run.storedOffset(sink)).contains((long) COMMITS * ROWS);
        assertThat(Rows.filesUnder(directory, ".parquet")).hasSizeLessThan(6 * PASS);
        assertThat(Rows.filesUnder(directory, ".avro")).hasSizeLessThan(12 * PASS);
        assertThat(Rows.filesUnder(directory, ".metadata.json")).hasSizeLessThan(2 * PASS);
    }

    /** The median time, and the mean sizes. */
    private static Sample summary(List<Sample> window) {
        return new Sample(
                window.stream().mapToDouble(Sample::millis).sorted().toArray()[window.size() / 2],
                window.stream().mapToLong(Sample::metadataBytes).sum() / window.size(),
                window.stream().mapToLong(Sample::dataFiles).sum() / window.size());
    }
}
