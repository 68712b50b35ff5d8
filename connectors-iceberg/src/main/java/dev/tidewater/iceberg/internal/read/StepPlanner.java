package dev.tidewater.iceberg.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.util.SnapshotUtil;

/** Finds the files of a step and shares them among splits, the same way in every process and every run. */
record StepPlanner(Table table, Scan scan) {
    // Each split is an entry of the stored position until its whole step has been read.
    private static final int MOST_SPLITS = 64;
    // Opening a file takes about as long as reading this much of it.
    private static final long OPENING_BYTES = 256L << 10;

    private static final Comparator<FileScanTask> OLDEST_FIRST = Comparator.comparing(
                    (FileScanTask task) -> task.file().dataSequenceNumber(),
                    Comparator.nullsFirst(Comparator.<Long>naturalOrder()))
            .thenComparing(task -> task.file().location());

    /** There is always a split, so that the position moves past snapshots without rows before they expire. */
    List<TableSplit> splits(String from, Snapshot to, Expression filter) {
        List<FileScanTask> tasks = files(from, to, filter);
        long pieceBytes = PropertyUtil.propertyAsLong(
                table.properties(), TableProperties.SPLIT_SIZE, TableProperties.SPLIT_SIZE_DEFAULT);
        List<List<FileSplit.Piece>> shares = share(tasks, Math.max(1, pieceBytes));
        Step step = new Step(from, to.snapshotId(), shares.size(), digest(shares));
        FileAccess access = new FileAccess(table, scan.name(), tasks);
        List<TableSplit> splits = new ArrayList<>();
        for (List<FileSplit.Piece> share : shares) {
            long end = share.stream().mapToLong(FileSplit.Piece::offsets).sum();
            splits.add(new FileSplit(step.splitId(splits.size(), Math.max(1, end)), share, access));
        }
        return splits;
    }

    private static List<List<FileSplit.Piece>> share(List<FileScanTask> tasks, long pieceBytes) {
        List<FileSplit.Piece> pieces = new ArrayList<>();
        for (FileScanTask task : tasks) {
            long size = task.file().fileSizeInBytes();
            long count = Math.max(1, Math.min(MOST_SPLITS, Math.round((double) size / pieceBytes)));
            for (long i = 0; i < count; i++) {
                long start = size * i / count;
                pieces.add(new FileSplit.Piece(task, start, size * (i + 1) / count - start));
            }
        }
        if (pieces.isEmpty()) {
            return List.of(List.of());
        }
        if (pieces.size() <= MOST_SPLITS) {
            return pieces.stream().map(List::of).toList();
        }
        long total = pieces.stream().mapToLong(StepPlanner::cost).sum();
        Map<Long, List<FileSplit.Piece>> shares = new TreeMap<>();
        long before = 0;
        for (FileSplit.Piece piece : pieces) {
            shares.computeIfAbsent(before * MOST_SPLITS / total, unused -> new ArrayList<>())
                    .add(piece);
            before += cost(piece);
        }
        return List.copyOf(shares.values());
    }

    private List<FileScanTask> files(String from, Snapshot to, Expression wanted) {
        Schema written = SnapshotUtil.schemaFor(table, to.snapshotId());
        scan.projected().requireFits(written, scan.name());
        Expression filter = meansTheSame(wanted, written) && meansTheSame(wanted, table.schema())
                ? wanted
                : Expressions.alwaysTrue();
        // With residuals, Iceberg also leaves out equality deletes whose other columns do not match the filter.
        try (CloseableIterable<FileScanTask> planned = from.equals(Step.NOTHING)
                ? table.newScan()
                        .useSnapshot(to.snapshotId())
                        .filter(filter)
                        .ignoreResiduals()
                        .planFiles()
                : appends(Long.parseLong(from), to, filter)) {
            List<FileScanTask> tasks = new ArrayList<>();
            planned.forEach(tasks::add);
            tasks.sort(OLDEST_FIRST);
            return tasks;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private CloseableIterable<FileScanTask> appends(long after, Snapshot to, Expression filter) {
        History history = new History(table, scan.name());
        List<Snapshot> snapshots = history.between(after, to);
        if (!scan.options().skipsChanges()) {
            history.requireAppendsOnly(snapshots);
        }
        return table.newIncrementalAppendScan()
                .fromSnapshotExclusive(after)
                .toSnapshot(to.snapshotId())
                .filter(filter)
                .ignoreResiduals()
                .planFiles();
    }

    /** Iceberg binds a filter by name, and columns may have been renamed since the source took its schema. */
    private boolean meansTheSame(Expression filter, Schema other) {
        Schema ours = scan.whole().schema();
        return Binder.boundReferences(ours.asStruct(), List.of(filter), true).stream()
                .allMatch(id -> ours.findColumnName(id).equals(other.findColumnName(id))
                        && ours.findType(id).equals(other.findType(id)));
    }

    private static long cost(FileSplit.Piece piece) {
        return piece.length() + OPENING_BYTES;
    }

    private static String digest(List<List<FileSplit.Piece>> shares) {
        CRC32 digest = new CRC32();
        shares.stream()
                .flatMap(List::stream)
                .forEach(piece -> digest.update((piece.task().file().location() + piece.start()).getBytes(UTF_8)));
        return Long.toString(digest.getValue(), Character.MAX_RADIX);
    }
}
