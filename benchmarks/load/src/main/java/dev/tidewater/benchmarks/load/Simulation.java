package dev.tidewater.benchmarks.load;

import dev.tidewater.Engine;
import dev.tidewater.Job;
import dev.tidewater.Pipeline;
import dev.tidewater.iceberg.CatalogConnection;
import dev.tidewater.iceberg.IcebergCatalog;
import dev.tidewater.iceberg.IcebergTable;
import dev.tidewater.spi.Position;
import dev.tidewater.spi.SinkCommitter;
import dev.tidewater.spi.Workers;
import dev.tidewater.spi.engine.Assignment;
import dev.tidewater.spi.engine.CommitQueue;
import dev.tidewater.spi.engine.Coordinator;
import dev.tidewater.spi.engine.TaskResult;
import dev.tidewater.spi.engine.WorkPlanner;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.ToDoubleFunction;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;

/** Takes {@link SimulatedTasks}' results as an engine does, through the real coordinator and committer, into a new table. */
final class Simulation {
    private static final String PIPELINE = "scale";
    private static final int COMMITS_PER_PASS = 20;

    private final IcebergCatalog lake;
    private final Meter meter;
    private final Shape shape;
    private final String name;
    private final IcebergTable sink;
    private final List<Commit> commits = new ArrayList<>();
    private final Map<String, String> figures = new LinkedHashMap<>();

    /** @param partitions of the table, in each of which every task has a file for every commit */
    record Shape(int tasks, int splits, int partitions, int commits) {
        long filesPerCommit() {
            return (long) Math.min(tasks, splits) * partitions;
        }
    }

    private record Commit(double wallMillis, double cpuMillis, long resultBytes, long requests, long catalogBytes) {}

    Simulation(IcebergCatalog lake, Meter meter, Shape shape) {
        this.lake = lake;
        this.meter = meter;
        this.shape = shape;
        name = "db.clicks_" + shape.partitions();
        // The passes are made from here, between commits, so that their requests and time are not the commits'.
        sink = lake.table(name)
                .partitionedBy("bucket(" + shape.partitions() + ", user_id)")
                .property("tidewater.maintenance.interval-ms", "86400000");
    }

    /**
     * Returns the figures, by their titles.
     *
     * @throws IllegalStateException if the table's files, rows or position are not what the tasks sent
     */
    Map<String, String> run() throws IOException, ClassNotFoundException {
        Pipeline pipeline = Pipeline.named(PIPELINE)
                .read(new SimulatedTopic(shape.splits()))
                .write(sink);
        try (Coordinator coordinator = Coordinator.submit(pipeline, false)) {
            SimulatedTasks tasks = new SimulatedTasks(coordinator.claim().tasks(), shape.partitions());
            while (commits.size() < shape.commits()) {
                commits.add(round(coordinator, tasks));
                if (commits.size() % COMMITS_PER_PASS == 0 && commits.size() < shape.commits()) {
                    sink.maintenance().expireSnapshots();
                    sink.maintenance().mergeManifests();
                }
            }
        }
        describeCommits();
        describeTable();
        maintain();
        verify();
        return figures;
    }

    private Commit round(Coordinator coordinator, SimulatedTasks tasks) throws IOException, ClassNotFoundException {
        List<Assignment> backlog = coordinator.backlog();
        List<byte[]> sent = new ArrayList<>();
        for (List<Assignment> share : WorkPlanner.spread(backlog, shape.tasks())) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(tasks.run(share));
            }
            sent.add(bytes.toByteArray());
        }
        long requests = meter.requests();
        long catalogBytes = meter.bytes();
        Stopwatch watch = new Stopwatch();
        CommitQueue queue = new CommitQueue();
        queue.expect(backlog);
        for (byte[] result : sent) {
            try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(result))) {
                queue.addAll(List.of((TaskResult) in.readObject()));
            }
        }
        coordinator.commit(queue.takeReady());
        return new Commit(
                watch.wallMillis(),
                watch.cpuMillis(),
                sent.stream().mapToLong(result -> result.length).sum(),
                meter.requests() - requests,
                meter.bytes() - catalogBytes);
    }

    private void describeCommits() {
        note("Files in a commit; commits", "%,d; %,d", shape.filesPerCommit(), shape.commits());
        note("Tasks' results, MB", "%.1f", typical(commit -> commit.resultBytes() / 1e6));
        note("Commit, wall; CPU, s", "%.2f; %.2f", typical(Commit::wallMillis) / 1e3, typical(Commit::cpuMillis) / 1e3);
        note(
                "Most CPU for a commit, s",
                "%.2f",
                commits.stream().mapToDouble(Commit::cpuMillis).max().orElseThrow() / 1e3);
        note("Catalog requests; MB", "%.0f; %.1f", typical(Commit::requests), typical(Commit::catalogBytes) / 1e6);
    }

    /** The median over the last commits, when the table is at its largest. */
    private double typical(ToDoubleFunction<Commit> figure) {
        List<Commit> last = commits.subList(Math.max(0, commits.size() - COMMITS_PER_PASS), commits.size());
        return last.stream().mapToDouble(figure).sorted().toArray()[last.size() / 2];
    }

    private void describeTable() {
        try (CatalogConnection catalog = lake.open()) {
            BaseTable table = (BaseTable) catalog.table(name);
            TableMetadata metadata = table.operations().current();
            note(
                    "Snapshots; metadata file, MB; manifests",
                    "%,d; %.1f; %,d",
                    metadata.snapshots().size(),
                    table.io().newInputFile(metadata.metadataFileLocation()).getLength() / 1e6,
                    table.currentSnapshot().allManifests(table.io()).size());
        }
    }

    private void maintain() {
        Stopwatch expiry = new Stopwatch();
        sink.maintenance().expireSnapshots();
        double expiring = expiry.cpuMillis();
        IdleCluster cluster = new IdleCluster();
        Stopwatch compaction = new Stopwatch();
        sink.maintenance().on(cluster).compact();
        double planning = compaction.cpuMillis();
        Stopwatch merge = new Stopwatch();
        sink.maintenance().mergeManifests();
        note(
                "Expire; plan compaction; merge manifests, CPU s",
                "%.1f; %.1f; %.1f",
                expiring / 1e3,
                planning / 1e3,
                merge.cpuMillis() / 1e3);
        note("Rounds of that compaction, on one thread", "%,d", cluster.rounds);
    }

    private void verify() throws IOException {
        long files = 0;
        long rows = 0;
        try (CatalogConnection catalog = lake.open();
                CloseableIterable<FileScanTask> scan =
                        catalog.table(name).newScan().planFiles()) {
            for (FileScanTask task : scan) {
                files++;
                rows += task.file().recordCount();
            }
        }
        long rowsPerSplit = shape.commits() * SimulatedTasks.ROWS_PER_SPLIT;
        require("files", files, shape.commits() * shape.filesPerCommit());
        require("rows", rows, shape.splits() * rowsPerSplit);
        try (SinkCommitter positions = sink.openPositions(PIPELINE)) {
            Position stored = positions.position().orElseThrow();
            long atTheEnd = stored.source().offsets().values().stream()
                    .filter(offset -> offset == SimulatedTopic.FIRST_OFFSET + rowsPerSplit)
                    .count();
            require("splits at their last offset", atTheEnd, shape.splits());
        }
    }

    private void require(String what, long found, long expected) {
        if (found != expected) {
            throw new IllegalStateException(name + " has " + found + " " + what + ", and should have " + expected);
        }
    }

    private void note(String title, String pattern, Object... values) {
        figures.put(title, String.format(Locale.ROOT, pattern, values));
    }

    /** Counts the rounds of a compaction, and rewrites nothing, since the data files do not exist. */
    private static final class IdleCluster implements Engine, Workers {
        private int rounds;

        @Override
        public <T extends Serializable> List<T> run(List<? extends Work<T>> works, BooleanSupplier cancelled) {
            rounds++;
            return List.of();
        }

        @Override
        public Workers workers() {
            return this;
        }

        @Override
        public Job startOnce(Pipeline pipeline) {
            return start(pipeline);
        }

        @Override
        public Job start(Pipeline pipeline) {
            throw new UnsupportedOperationException("It only counts");
        }
    }
}
