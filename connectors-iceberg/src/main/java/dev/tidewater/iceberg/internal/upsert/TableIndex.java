package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.PipelineException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import dev.tidewater.iceberg.internal.commit.SameThreadExecutor;
import dev.tidewater.iceberg.internal.read.StoredRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Where each key's rows are in a branch. It is only a cache: it follows whatever others have done by comparing files,
 * not by replaying snapshots, and reads the keys of those files alone that are new to it.
 */
final class TableIndex implements AutoCloseable {
    final KeyIndex keys;
    final LiveFiles files = new LiveFiles();
    /** The list of {@link RemovedKeys} that it holds. */
    String removedKeys = "";

    private final List<Integer> fieldIds;
    private final int keyCount;
    private final Map<Integer, Types.StructType> partitionTypes = new HashMap<>();
    private final BytesColumn encodedKeys = (BytesColumn) Column.of(Types.BinaryType.get());
    private final BytesColumn encodedOrders = (BytesColumn) Column.of(Types.BinaryType.get());
    private @Nullable Long snapshotId;
    private boolean isExact;

    /** For a key of the first few of these fields, and an ordering column if there is one more. */
    TableIndex(List<Integer> fieldIds, int keyCount, IndexMemory memory) {
        this.fieldIds = fieldIds;
        this.keyCount = keyCount;
        this.keys = new KeyIndex(memory);
    }

    /** The name under which one of a key's further rows is indexed. They are numbered from zero. */
    static Slice duplicateOf(Slice key, int number) {
        byte[] name = new byte[1 + Integer.BYTES + key.length];
        name[0] = KeyEncoder.DUPLICATE;
        Words.putInt(name, 1, number);
        key.copyTo(name, 1 + Integer.BYTES);
        return Slice.of(name);
    }

    /** After a rollback it would remember deletes that are undone, and after a widening describe files wrongly. */
    boolean canFollow(TableView view, List<Integer> wantedIds) {
        TableMetadata table = view.metadata();
        Snapshot head = view.head();
        boolean rolledBack = snapshotId != null
                && table.snapshot(snapshotId) != null
                && (head == null || !SnapshotUtil.isAncestorOf(head.snapshotId(), snapshotId, table::snapshot));
        for (PartitionSpec spec : table.specs()) {
            if (!spec.partitionType().equals(partitionTypes.getOrDefault(spec.specId(), spec.partitionType()))) {
                return false;
            }
        }
        return !rolledBack && !keys.isBroken() && fieldIds.equals(wantedIds);
    }

    /** Notes a commit of our own, which is all that has happened if it lies directly on the snapshot before. */
    void committed(Snapshot snapshot) {
        isExact &= snapshotId == null ? snapshot.parentId() == null : snapshotId.equals(snapshot.parentId());
        snapshotId = snapshot.snapshotId();
    }

    void catchUp(TableView view) {
        view.metadata().specs().forEach(spec -> partitionTypes.put(spec.specId(), spec.partitionType()));
        Schema columns = indexedColumns(view.metadata().schema());
        Snapshot head = view.head();
        if (isExact && head != null && Long.valueOf(head.snapshotId()).equals(snapshotId)) {
            return;
        }
        isExact = false;
        List<FileScanTask> tasks = head == null ? List.of() : plan(view);
        Set<String> locations = new HashSet<>();
        tasks.forEach(task -> locations.add(task.file().location()));
        // All that is gone goes first, or a row that has only moved would be taken for a duplicate.
        files.all().stream()
                .filter(known -> !locations.contains(known.file.location()))
                .forEach(files::remove);
        StoredRows reader = view.reader().apply(columns);
        List<FileScanTask> unread = new ArrayList<>();
        for (FileScanTask task : tasks) {
            LiveFile known = files.find(task.file().location());
            if (known == null || !followDeletes(known, task, reader)) {
                unread.add(task);
            }
        }
        unread.forEach(task -> read(task, columns, reader));
        snapshotId = head == null ? null : head.snapshotId();
        isExact = true;
    }

    /** Visits the keys of the live rows, file by file. The action may change the index. */
    void forEachLiveKey(TableView view, Consumer<Slice> action) {
        Schema columns = indexedColumns(view.metadata().schema());
        StoredRows reader = view.reader().apply(columns);
        Slice key = new Slice();
        for (LiveFile file : files.all()) {
            if (file.hasLiveRows()) {
                reader.read(file.file, List.of(), 0, (values, positions) -> {
                    encode(columns, values, positions.size());
                    for (int row = 0; row < positions.size(); row++) {
                        keys.lookAhead(encodedKeys, row);
                        if (!file.deleted().get((int) positions.get(row))) {
                            action.accept(key.view(encodedKeys, row));
                        }
                    }
                    return true;
                });
            }
        }
    }

    @Override
    public void close() {
        keys.close();
    }

    private Schema indexedColumns(Schema table) {
        List<Types.NestedField> columns = new ArrayList<>(table.columns());
        columns.removeIf(column -> !fieldIds.contains(column.fieldId()));
        if (columns.size() < Set.copyOf(fieldIds).size()) {
            throw new PipelineException("a column of the key, or the ordering column, has been dropped");
        }
        return new Schema(columns);
    }

    /** Oldest first, so that of a key's duplicates the last is the latest. */
    private static List<FileScanTask> plan(TableView view) {
        List<FileScanTask> tasks = new ArrayList<>();
        try (CloseableIterable<FileScanTask> planned = view.table()
                .newScan()
                .useRef(view.branch())
                .planWith(new SameThreadExecutor())
                .planFiles()) {
            planned.forEach(tasks::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        tasks.sort((first, second) ->
                Long.compare(first.file().dataSequenceNumber(), second.file().dataSequenceNumber()));
        return tasks;
    }

    /** Returns false, having forgotten the file, if only reading it again can tell which of its rows are live. */
    private boolean followDeletes(LiveFile known, FileScanTask task, StoredRows reader) {
        if (!DeleteFileSet.of(known.deletes).equals(DeleteFileSet.of(task.deletes()))) {
            BitSet deleted = hasEqualityDeletes(task) ? null : deletedPositions(task, reader);
            if (deleted == null || !known.deleted().stream().allMatch(deleted::get)) {
                files.remove(known);
                return false;
            }
            known.setDeleted(deleted);
        }
        known.file = task.file();
        known.deletes = task.deletes();
        return true;
    }

    private void read(FileScanTask task, Schema columns, StoredRows reader) {
        LiveFile live = files.add(task.file());
        boolean isRead = false;
        try {
            boolean byEquality = hasEqualityDeletes(task);
            BitSet skipped = byEquality ? new BitSet() : deletedPositions(task, reader);
            // Each row counts as deleted until it is met.
            live.deleted().set(0, (int) live.file.recordCount());
            reader.read(task.file(), byEquality ? task.deletes() : List.of(), 0, (values, positions) -> {
                encode(columns, values, positions.size());
                addRows(live, positions, skipped);
                return true;
            });
            // Trimmed, so that a file without deletes holds no bits.
            live.setDeleted(BitSet.valueOf(live.deleted().toLongArray()));
            live.deletes = task.deletes();
            isRead = true;
        } finally {
            if (!isRead) {
                files.remove(live);
            }
        }
    }

    private void encode(Schema columns, List<Column> values, int rows) {
        List<Column> parts = fieldIds.stream()
                .map(id -> values.get(columns.columns().indexOf(columns.findField(id))))
                .toList();
        encodedKeys.clear();
        encodedOrders.clear();
        KeyEncoder.encode(parts.subList(0, keyCount), rows, encodedKeys);
        KeyEncoder.encode(parts.subList(keyCount, parts.size()), rows, encodedOrders);
    }

    private void addRows(LiveFile live, LongColumn positions, BitSet skipped) {
        Slice key = new Slice();
        Slice order = new Slice();
        Entry entry = new Entry();
        for (int row = 0; row < positions.size(); row++) {
            int position = (int) positions.get(row);
            keys.lookAhead(encodedKeys, row);
            if (skipped.get(position)) {
                continue;
            }
            live.deleted().clear(position);
            long place = LiveFile.place(live.id, position);
            keys.get(key.view(encodedKeys, row), entry);
            order.view(encodedOrders, row);
            if (files.isLive(entry.place)) {
                keys.put(duplicateOf(key, entry.duplicates++), new Entry().set(place, order, 0));
                keys.put(key, entry);
            } else {
                keys.put(key, entry.set(place, order, entry.duplicates));
            }
        }
    }

    private static BitSet deletedPositions(FileScanTask task, StoredRows reader) {
        BitSet deleted = new BitSet(0);
        long rows = task.file().recordCount();
        for (DeleteFile deletes : task.deletes()) {
            reader.readDeletes(deletes, task.file(), position -> {
                if (position < rows) {
                    deleted.set((int) position);
                }
            });
        }
        return deleted;
    }

    private static boolean hasEqualityDeletes(FileScanTask task) {
        return task.deletes().stream().anyMatch(deletes -> deletes.content() == FileContent.EQUALITY_DELETES);
    }
}
