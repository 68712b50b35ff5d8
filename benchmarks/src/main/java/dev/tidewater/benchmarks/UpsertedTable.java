package dev.tidewater.benchmarks;

import static dev.tidewater.benchmarks.Destination.require;

import dev.tidewater.benchmarks.contender.Catalogs;
import dev.tidewater.benchmarks.contender.Workload;
import dev.tidewater.benchmarks.data.Checksum;
import dev.tidewater.benchmarks.data.Shape;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;

/**
 * An unpartitioned table with a row for each {@link Workload#KEY}. The check prints its commits and its deletes.
 *
 * @param changes how many go into it
 * @param scan reads all of it, with its deletes applied
 */
record UpsertedTable(Path directory, Schema schema, long changes, Callable<Checksum> scan) implements Destination {
    private static final int COMMITS = 10;

    /** A smaller input needs fewer commits, since it can pass in a few polls. */
    private static final long CHANGES_FOR_EACH_COMMIT = 1_000_000;

    @Override
    public void create() {
        Schema keyed = new Schema(
                schema.columns().stream()
                        .map(column -> column.name().equals(Workload.KEY) ? column.asRequired() : column)
                        .toList(),
                Set.of(schema.findField(Workload.KEY).fieldId()));
        Map<String, String> properties = new HashMap<>(OutputTable.PEER_PROPERTIES);
        properties.put(TableProperties.UPSERT_ENABLED, "true");
        try (Catalogs catalog = Catalogs.open(directory)) {
            catalog.createTable(keyed, PartitionSpec.unpartitioned(), properties);
        }
    }

    @Override
    public long check(Checksum expected) throws Exception {
        Map<String, String> totals;
        try (Catalogs catalog = Catalogs.open(directory)) {
            Table table = catalog.loadTable(Catalogs.TABLE);
            require(table.location(), "columns", Shape.columnsOf(schema), Shape.columnsOf(table.schema()));
            List<Snapshot> commits = commits(table);
            long fewest = Math.max(1, Math.min(COMMITS, changes / CHANGES_FOR_EACH_COMMIT));
            if (commits.size() < fewest) {
                throw new IllegalStateException("The table %s had %d commits, not %d or more"
                        .formatted(table.location(), commits.size(), fewest));
            }
            totals = table.currentSnapshot().summary();
            System.out.printf(
                    "  %d commits left %s data files, %s position deletes and %s equality deletes%n",
                    commits.size(),
                    totals.get(SnapshotSummary.TOTAL_DATA_FILES_PROP),
                    totals.get(SnapshotSummary.TOTAL_POS_DELETES_PROP),
                    totals.get(SnapshotSummary.TOTAL_EQ_DELETES_PROP));
            printCommitTimes(commits);
        }
        require("in " + directory, "contents", expected, scan.call());
        return Long.parseLong(totals.getOrDefault(SnapshotSummary.TOTAL_FILE_SIZE_PROP, "0"));
    }

    /** The snapshots that brought rows. A claim brings none, and a compaction is a replace. */
    private static List<Snapshot> commits(Table table) {
        List<Snapshot> commits = new ArrayList<>();
        for (Snapshot snapshot : table.snapshots()) {
            if (!DataOperations.REPLACE.equals(snapshot.operation()) && addedRows(snapshot) > 0) {
                commits.add(snapshot);
            }
        }
        return commits;
    }

    private static long addedRows(Snapshot snapshot) {
        return Long.parseLong(snapshot.summary().getOrDefault(SnapshotSummary.ADDED_RECORDS_PROP, "0"));
    }

    /** By quarters of the run, if the contender has timed its commits. */
    private void printCommitTimes(List<Snapshot> commits) throws IOException {
        Path file = directory.resolve(Workload.COMMIT_TIMES);
        if (Files.notExists(file)) {
            return;
        }
        Properties nanos = new Properties();
        try (var lines = Files.newBufferedReader(file)) {
            nanos.load(lines);
        }
        int stretches = Math.min(4, commits.size());
        for (int i = 0; i < stretches; i++) {
            int from = i * commits.size() / stretches;
            List<Snapshot> stretch = commits.subList(from, (i + 1) * commits.size() / stretches);
            long rows = stretch.stream().mapToLong(UpsertedTable::addedRows).sum();
            double spent = stretch.stream()
                    .mapToLong(commit -> Long.parseLong(nanos.getProperty(Long.toString(commit.snapshotId()))))
                    .sum();
            System.out.printf(
                    Locale.ROOT,
                    "  commits %d to %d: %.0f ms and %d rows each, %.0f ns a row%n",
                    from + 1,
                    from + stretch.size(),
                    spent / 1e6 / stretch.size(),
                    rows / stretch.size(),
                    spent / rows);
        }
    }
}
