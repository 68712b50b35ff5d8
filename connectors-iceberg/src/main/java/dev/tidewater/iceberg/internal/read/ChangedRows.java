package dev.tidewater.iceberg.internal.read;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The changes of one snapshot, a file at a time. It holds a batch, and a bit for each row of the open file. */
final class ChangedRows implements Closeable {
    private static final Schema NO_COLUMNS = new Schema();

    private final Table table;
    private final TableName name;
    private final Schema stored;
    private final Storage storage;
    private final FileAccess access;
    private final Iterator<FileChange> changes;
    private final Map<Integer, String> schemaJsonBySpec = new HashMap<>();
    private final LongColumn positions = new LongColumn();
    private final List<Column> survivors;
    private final BytesColumn kinds = (BytesColumn) Column.of(Types.StringType.get());
    private int[] kept = {};
    private long toSkip;
    private @Nullable OpenFile open;
    private String place;

    private record OpenFile(FileChange change, BitSet wanted, Rows rows) {}

    /** Leaves out the first so many changes, without opening the files that hold no others. */
    ChangedRows(Table table, ChangeScan scan, Storage storage, List<FileChange> changes, long skipped) {
        this.table = table;
        this.name = scan.name();
        this.stored = scan.projected().schema();
        this.storage = storage;
        this.changes = changes.iterator();
        this.survivors = Columns.of(stored.asStruct());
        this.toSkip = skipped;
        this.place = "table " + name;
        this.access = new FileAccess(
                table,
                name,
                changes.stream()
                        .flatMap(change -> Stream.of(change.present(), change.absent())
                                .filter(deletes -> deletes != null && hasEqualityDeletes(deletes))
                                .map(deletes -> task(change.file(), deletes)))
                        .toList());
    }

    /** Reads on, and returns the table's columns and the kind of change, perhaps of no rows; or null at the end. */
    @Nullable
    List<Column> next() {
        try {
            if (open == null && !changes.hasNext()) {
                return null;
            }
            if (open == null) {
                open = open(changes.next());
            }
            kinds.clear();
            Columns.truncate(survivors, 0);
            List<Column> columns = new ArrayList<>(open == null ? survivors : read(open));
            columns.add(kinds);
            return columns;
        } catch (RuntimeException e) {
            throw name.catalog().faults().translate("Cannot read " + place, e);
        }
    }

    @Override
    public void close() {
        try (Rows rows = open == null ? null : open.rows()) {
            open = null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private @Nullable OpenFile open(FileChange change) {
        DataFile file = change.file();
        place = file.location() + " of table " + name;
        BitSet wanted = liveRows(file, change.present());
        if (change.absent() != null) {
            wanted.andNot(liveRows(file, change.absent()));
        }
        int count = wanted.cardinality();
        if (count <= toSkip) {
            toSkip -= count;
            return null;
        }
        int first = wanted.stream().skip(toSkip).findFirst().orElseThrow();
        toSkip = 0;
        return new OpenFile(change, wanted, rowsOf(file, List.of(), stored, first));
    }

    private List<Column> read(OpenFile file) {
        positions.clear();
        List<Column> columns = file.rows().next(positions);
        if (columns == null) {
            throw new IllegalStateException("it holds fewer than the "
                    + file.change().file().recordCount() + " rows that the table's manifest says");
        }
        int rows = positions.size();
        long counted = file.change().file().recordCount();
        if (rows > 0 && counted >= 0 && positions.get(rows - 1) >= counted) {
            throw new IllegalStateException(
                    "it holds more than the " + counted + " rows that the table's manifest says");
        }
        if (kept.length < rows) {
            kept = new int[rows];
        }
        for (int row = 0; row < rows; row++) {
            if (file.wanted().get(Math.toIntExact(positions.get(row)))) {
                kept[kinds.size()] = row;
                file.change().kind().appendTo(kinds);
            }
        }
        if (kinds.size() < rows) {
            Columns.appendRows(survivors, columns, kept, 0, kinds.size());
            columns = survivors;
        }
        if (rows > 0 && positions.get(rows - 1) >= file.wanted().length() - 1) {
            close();
        }
        return columns;
    }

    /** The positions that these deletes leave. Only equality deletes, or a missing count, make it read the file. */
    private BitSet liveRows(DataFile file, List<DeleteFile> deletes) {
        BitSet live = new BitSet();
        if (file.recordCount() >= 0 && !hasEqualityDeletes(deletes)) {
            live.set(0, Math.toIntExact(file.recordCount()));
            if (!deletes.isEmpty()) {
                storage.deletes(access)
                        .loadPositionDeletes(deletes, file.location())
                        .forEach(position -> live.clear((int) Math.min(position, file.recordCount())));
            }
            return live;
        }
        try (Rows rows = rowsOf(file, deletes, NO_COLUMNS, 0)) {
            for (positions.clear(); rows.next(positions) != null; positions.clear()) {
                for (int row = 0; row < positions.size(); row++) {
                    live.set(Math.toIntExact(positions.get(row)));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return live;
    }

    private Rows rowsOf(DataFile file, List<DeleteFile> deletes, Schema schema, long first) {
        FileSplit.Piece whole = new FileSplit.Piece(task(file, deletes), 0, file.fileSizeInBytes());
        return storage.opener(access, schema).open(whole, access, first);
    }

    private FileScanTask task(DataFile file, List<DeleteFile> deletes) {
        PartitionSpec spec = Objects.requireNonNull(table.specs().get(file.specId()));
        return new BaseFileScanTask(
                file,
                deletes.toArray(DeleteFile[]::new),
                schemaJsonBySpec.computeIfAbsent(spec.specId(), unused -> SchemaParser.toJson(spec.schema())),
                PartitionSpecParser.toJson(spec),
                ResidualEvaluator.unpartitioned(Expressions.alwaysTrue()));
    }

    private static boolean hasEqualityDeletes(List<DeleteFile> deletes) {
        return deletes.stream().anyMatch(DeleteIndex::isByEquality);
    }
}
