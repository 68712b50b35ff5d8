package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Follows a table from snapshot to snapshot. It asks the catalog itself, since its one split never ends. */
final class ChangeReader implements SplitReader {
    private static final long SHORTEST_WAIT = Duration.ofMillis(250).toNanos();
    private static final long LONGEST_WAIT = Duration.ofSeconds(5).toNanos();
    // A loaded table keeps the manifest list of every snapshot that has been read through it.
    private static final int SNAPSHOTS_PER_LOAD = 256;

    private final ChangeScan scan;
    private final Schema schema;
    private final TableLoader loader;
    private final Storage storage;
    private final ChangePlanner planner;
    private final Deque<SplitRange> ranges = new ArrayDeque<>();
    private final Deque<Snapshot> unread = new ArrayDeque<>();
    private final LongColumn offsets = new LongColumn();
    private @Nullable Table table;
    private @Nullable OpenSnapshot open;
    private long wait = SHORTEST_WAIT;
    private long nextLoad = System.nanoTime();

    /** A snapshot whose rows have the offsets from the first on. */
    private record OpenSnapshot(Snapshot snapshot, long first, ChangedRows rows) {}

    ChangeReader(ChangeScan scan) {
        this.scan = scan;
        this.schema = scan.schema();
        this.loader = new TableLoader(scan.name());
        this.storage = new Storage(scan.name());
        this.planner = new ChangePlanner(scan.name());
    }

    @Override
    public void assign(List<SplitRange> more) {
        ranges.addAll(more);
    }

    @Override
    public void poll(Duration timeout, Output output) {
        SplitRange range = ranges.peek();
        if (range != null && open == null) {
            open = openNext(range);
        }
        if (range == null || open == null) {
            LockSupport.parkNanos(timeout.toNanos());
            return;
        }
        long next = read(open, range, output);
        output.advance(range.split().id(), next);
        ranges.remove();
        if (next < range.to()) {
            ranges.addFirst(new SplitRange(range.split(), next, range.to()));
        } else {
            closeSnapshot();
            unread.clear();
        }
    }

    @Override
    public void close() {
        try (loader;
                storage) {
            closeSnapshot();
        } catch (RuntimeException e) {
            throw scan.name().cannotRead(e);
        }
    }

    /** Emits a batch, and returns the offset after it. */
    private long read(OpenSnapshot from, SplitRange range, Output output) {
        List<Column> columns = from.rows().next();
        if (columns == null) {
            closeSnapshot();
            return Math.min(Bookmark.after(from.snapshot()).offset(), range.to());
        }
        long first = Math.max(range.from(), from.first());
        int size = (int) Math.min(columns.get(0).size(), range.to() - first);
        if (size <= 0) {
            return range.from();
        }
        if (first + size - from.first() > Bookmark.MOST_ROWS) {
            throw new PipelineException("Snapshot " + from.snapshot().snapshotId() + " of table " + scan.name()
                    + " has more than the " + Bookmark.MOST_ROWS + " rows that changes() can read from one snapshot");
        }
        offsets.clear();
        for (int row = 0; row < size; row++) {
            offsets.append(first + row);
        }
        Columns.truncate(columns, size);
        output.emit(new Batch(schema, columns, range.split().id(), offsets));
        return first + size;
    }

    private @Nullable OpenSnapshot openNext(SplitRange range) {
        Bookmark at = new Bookmark(range.from());
        if (unread.isEmpty() && System.nanoTime() - nextLoad >= 0) {
            load(at, range.to());
        }
        Snapshot snapshot = unread.poll();
        if (snapshot == null) {
            return null;
        }
        Table loaded = Objects.requireNonNull(table);
        long first = (at.isInContents() ? Bookmark.contentsOf(snapshot) : Bookmark.changesOf(snapshot)).offset();
        try {
            scan.projected().requireFits(SnapshotUtil.schemaFor(loaded, snapshot.snapshotId()), scan.name());
            List<FileChange> changes =
                    at.isInContents() ? planner.contents(loaded, snapshot) : planner.changes(loaded, snapshot);
            long skipped = Math.max(0, at.offset() - first);
            return new OpenSnapshot(snapshot, first, new ChangedRows(loaded, scan, storage, changes, skipped));
        } catch (RuntimeException e) {
            throw scan.name().cannotRead(e);
        }
    }

    private void load(Bookmark at, long end) {
        table = loader.withTable(scan.whole(), loaded -> {
            ChangeHistory history = new ChangeHistory(loaded, scan.name());
            Deque<Snapshot> line = history.unread(at, scan.options().version().in(loaded, scan.name()));
            long last = new Bookmark(end).sequence();
            if (end != SplitRange.ENDLESS && line.stream().noneMatch(next -> next.sequenceNumber() == last)) {
                throw new PipelineException("The snapshot with which the run should end, of sequence number " + last
                        + ", has expired or been rolled back from table " + scan.name() + ". Run the pipeline again.");
            }
            line.stream().limit(SNAPSHOTS_PER_LOAD).forEach(unread::add);
            return loaded;
        });
        if (unread.isEmpty()) {
            nextLoad = System.nanoTime() + wait;
            wait = Math.min(2 * wait, LONGEST_WAIT);
        } else {
            wait = SHORTEST_WAIT;
        }
    }

    private void closeSnapshot() {
        if (open != null) {
            open.rows().close();
            open = null;
        }
    }
}
