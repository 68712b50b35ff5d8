package dev.tidewater.iceberg.internal.maintenance;

import dev.tidewater.PipelineException;
import dev.tidewater.iceberg.Maintenance.Compacted;
import dev.tidewater.iceberg.internal.read.WholeFiles;
import dev.tidewater.spi.Workers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** One pass over a branch's files. It plans and commits here, and has the workers do the rewriting, a round at a time. */
public final class Compaction {
    private static final long ROUND_BYTES = 1L << 30;
    private static final int ROUND_FILES = 5_000;
    // Each round's commit may rewrite every manifest, so rounds of a fixed number of files would take quadratic time.
    private static final int MOST_ROUNDS_FOR_FILES = 8;
    private static final long MOST_ROWS = 64 << 20;
    // Sorting scatters the rows, so each takes a few bytes to trace.
    private static final long MOST_SORTED_ROWS = 8 << 20;
    private static final long SETTLED_AFTER_MILLIS = TimeUnit.HOURS.toMillis(1);
    private static final int MOST_PLANS = 3;

    private final OpenTable table;
    private final Effort effort;
    private final Workers workers;
    private final BooleanSupplier cancelled;
    private final Tally tally = new Tally();
    private final List<String> failures = new ArrayList<>();
    // A second plan leaves out the files that came after the first. The youngest are the likeliest to be removed.
    private long newestSequenceNumber = Long.MAX_VALUE;
    private BooleanSupplier hurried = () -> false;

    public Compaction(OpenTable table, Effort effort, Workers workers, BooleanSupplier cancelled) {
        this.table = table;
        this.effort = effort;
        this.workers = workers;
        this.cancelled = cancelled;
    }

    /** Makes it leave the other rounds for another time, if this is true after one. */
    Compaction hurriedWhen(BooleanSupplier condition) {
        hurried = condition;
        return this;
    }

    /** If a group cannot be rewritten, this commits the others and then throws. */
    public Compacted run() {
        for (int plans = 1; !pass(); plans++) {
            if (plans == MOST_PLANS) {
                tally.note("Some files were left as they are, because other writers kept replacing them");
                break;
            }
        }
        if (!failures.isEmpty()) {
            throw new PipelineException(failures.get(0));
        }
        return tally.result();
    }

    OpenTable table() {
        return table;
    }

    Effort effort() {
        return effort;
    }

    Workers workers() {
        return workers;
    }

    BooleanSupplier cancelled() {
        return cancelled;
    }

    Tally tally() {
        return tally;
    }

    WholeFiles filesOf(List<FileScanTask> tasks) {
        return new WholeFiles(
                table.loaded(), table.settings().catalog(), table.settings().name(), tasks);
    }

    /** Returns false if another writer made its plan out of date. */
    private boolean pass() {
        TableMetadata metadata = table.refresh();
        Snapshot head = table.head(metadata);
        if (head == null) {
            return true;
        }
        Layout layout;
        try {
            layout = Layout.of(metadata, table.loaded().locationProvider());
        } catch (PipelineException e) {
            tally.note("The table's files were left as they are: " + e.getMessage());
            return true;
        }
        Tiers tiers = new Tiers(
                effort,
                MaintenanceProperties.number(
                        metadata.properties(),
                        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                        1,
                        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT),
                layout.order().isSorted() ? MOST_SORTED_ROWS : MOST_ROWS);
        newestSequenceNumber = Math.min(newestSequenceNumber, head.sequenceNumber());
        Inventory inventory = new Inventory(table, head, tiers);
        List<List<List<FileScanTask>>> rounds = rounds(groups(inventory, tiers, metadata));
        for (List<List<FileScanTask>> round : rounds) {
            if (!rewrite(round, layout, head)) {
                return false;
            }
            if (hurried.getAsBoolean()) {
                break;
            }
        }
        Snapshot now = table.head(table.metadata());
        return now == null
                || now.deleteManifests(table.io()).isEmpty()
                || DeleteMerge.run(this, layout, rounds.isEmpty() ? inventory : new Inventory(table, now, tiers));
    }

    private List<List<FileScanTask>> groups(Inventory inventory, Tiers tiers, TableMetadata metadata) {
        long longAgo = System.currentTimeMillis() - SETTLED_AFTER_MILLIS;
        long settledUpTo = metadata.snapshots().stream()
                .filter(snapshot -> snapshot.timestampMillis() < longAgo)
                .mapToLong(Snapshot::sequenceNumber)
                .max()
                .orElse(-1);
        List<List<FileScanTask>> groups = new ArrayList<>();
        for (List<FileScanTask> partition : inventory.partitions.values()) {
            List<FileScanTask> files = partition.stream()
                    .filter(tiers::concerns)
                    .filter(task -> task.file().dataSequenceNumber() <= newestSequenceNumber)
                    .toList();
            boolean settled = effort == Effort.ASKED
                    || files.stream().allMatch(task -> task.file().dataSequenceNumber() <= settledUpTo);
            groups.addAll(tiers.groups(files, settled));
        }
        // Where a pass is cut short, it has done the most good.
        groups.sort(Comparator.comparingLong(group -> bytes(group) / group.size()));
        return groups;
    }

    private List<List<List<FileScanTask>>> rounds(List<List<FileScanTask>> groups) {
        List<List<List<FileScanTask>>> rounds = new ArrayList<>();
        long mostFiles = Math.max(
                (long) ROUND_FILES * parallelism(),
                groups.stream().mapToLong(List::size).sum() / MOST_ROUNDS_FOR_FILES);
        long bytes = 0;
        int files = 0;
        for (List<FileScanTask> group : groups) {
            if (rounds.isEmpty() || bytes >= ROUND_BYTES * parallelism() || files >= mostFiles) {
                rounds.add(new ArrayList<>());
                bytes = 0;
                files = 0;
            }
            rounds.get(rounds.size() - 1).add(group);
            bytes += bytes(group);
            files += group.size();
        }
        return rounds;
    }

    private boolean rewrite(List<List<FileScanTask>> round, Layout layout, Snapshot start) {
        WholeFiles files = filesOf(round.stream().flatMap(List::stream).toList());
        List<Rewrite> shares = new ArrayList<>();
        int parallelism = parallelism();
        for (int group = 0; group < round.size(); group++) {
            if (group < parallelism) {
                shares.add(new Rewrite(
                        table.settings().toString(),
                        table.settings().catalog().faults(),
                        files,
                        layout,
                        new HashMap<>()));
            }
            shares.get(group % parallelism).groups().put(group, round.get(group));
        }
        List<Group> rewritten = new ArrayList<>();
        for (Rewrite.Outcome outcome : workers.run(shares, cancelled)) {
            failures.addAll(outcome.failures());
            outcome.outputs().forEach(output -> rewritten.add(new Group(round.get(output.group()), output)));
        }
        return rewritten.isEmpty() || new Swap(table, layout, start, rewritten).commit(tally);
    }

    /** Beside a pipeline, the other slots are the pipeline's. */
    private int parallelism() {
        return effort == Effort.ROUTINE ? 1 : workers.parallelism();
    }

    private static long bytes(List<FileScanTask> group) {
        return group.stream().mapToLong(task -> task.file().fileSizeInBytes()).sum();
    }
}
