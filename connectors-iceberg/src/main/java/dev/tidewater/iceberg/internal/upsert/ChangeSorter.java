package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.column.Batch;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.iceberg.internal.write.RequiredValues;
import dev.tidewater.iceberg.internal.write.SchemaMatch;
import dev.tidewater.spi.Changes;
import dev.tidewater.value.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Checks a batch of changes, and sorts its rows into those for a data file and those that the committer completes. */
final class ChangeSorter {
    private final UpsertColumns upsert;
    private final Changes changes;
    private final SchemaMatch match;
    private final Schema fileSchema;
    // These are indexes in the file schema. The last two have one or none.
    private final int[] keyColumns;
    private final int[] orderColumn;
    private final int[] markColumn;
    private final BooleanColumn marks = (BooleanColumn) Column.of(Types.BooleanType.get());
    private final List<Column> gathered;
    private final LongColumn gatheredOffsets = new LongColumn();

    // Of the batch that was sorted last.
    private List<Column> columns = List.of();
    private int[] kinds = {};
    private int[] whole = {};
    private int wholeCount;
    private int[] partial = {};
    private final List<BitSet> kept = new ArrayList<>();

    ChangeSorter(UpsertColumns upsert, Schema table) {
        this.upsert = upsert;
        this.changes = new Changes(upsert.input());
        this.match = SchemaMatch.of(upsert.stored(), table);
        this.fileSchema = match.fileSchema();
        this.keyColumns = upsert.keys().stream().mapToInt(this::indexOf).toArray();
        this.orderColumn = upsert.orderedBy() == null ? new int[0] : new int[] {indexOf(upsert.orderedBy())};
        this.markColumn =
                upsert.softDeleteColumn() == null ? new int[0] : new int[] {indexOf(upsert.softDeleteColumn())};
        this.gathered = Columns.of(fileSchema.asStruct());
    }

    Schema fileSchema() {
        return fileSchema;
    }

    /** Returns the whole rows, in the file schema, or throws for a bad record. */
    Batch sort(Batch batch) {
        readKinds(batch);
        columns = match.arrange(storedColumns(batch));
        wholeCount = 0;
        kept.clear();
        for (int row = 0; row < batch.size(); row++) {
            requireKeyAndOrder(batch, row);
            if (kinds[row] == ChangeBlock.ROW) {
                sortUpdate(batch, row);
            } else if (markColumn.length > 0) {
                sortSoftDelete(row);
            }
        }
        return wholeCount == batch.size() ? batch.with(fileSchema, columns) : gather(batch, whole, 0, wholeCount);
    }

    /** Appends the batch that was sorted last, given a ticket for each whole row. */
    void log(Batch batch, LongColumn tickets, ChangeBlock block) {
        int nextTicket = 0;
        for (int row = 0; row < batch.size(); row++) {
            block.kinds.append(kinds[row]);
            block.tickets.append(
                    kinds[row] == ChangeBlock.ROW
                            ? tickets.get(nextTicket++)
                            : batch.offsets().get(row));
        }
        KeyEncoder.encode(pick(keyColumns), batch.size(), block.keys);
        KeyEncoder.encode(pick(orderColumn), batch.size(), block.orders);
        if (!kept.isEmpty()) {
            Columns.appendRows(block.partialRows(), columns, partial, 0, kept.size());
            kept.forEach(bits -> Slice.of(bits.toByteArray()).appendTo(block.kept));
        }
    }

    private void readKinds(Batch batch) {
        if (kinds.length < batch.size()) {
            kinds = new int[batch.size() * 2];
            whole = new int[kinds.length];
            partial = new int[kinds.length];
        }
        for (int row = 0; row < batch.size(); row++) {
            kinds[row] = switch (changes.kind(batch, row)) {
                case INSERT, UPDATE -> ChangeBlock.ROW;
                case DELETE -> ChangeBlock.DELETE;
                case TRUNCATE -> ChangeBlock.TRUNCATE;
            };
        }
    }

    private Batch storedColumns(Batch batch) {
        List<Column> stored = new ArrayList<>();
        for (int i = 0; i < batch.columns().size(); i++) {
            if (!Changes.isReserved(upsert.input().columns().get(i).name())) {
                stored.add(batch.columns().get(i));
            }
        }
        if (markColumn.length > 0) {
            marks.clear();
            for (int row = 0; row < batch.size(); row++) {
                marks.append(kinds[row] != ChangeBlock.ROW);
            }
            stored.add(marks);
        }
        return batch.with(upsert.stored(), stored);
    }

    private void requireKeyAndOrder(Batch batch, int row) {
        for (int key : keyColumns) {
            if (columns.get(key).isNull(row) && kinds[row] != ChangeBlock.TRUNCATE) {
                throw batch.badRecord(row, "the key column '" + nameOf(key) + "' is null");
            }
        }
        for (int order : orderColumn) {
            if (columns.get(order).isNull(row) && kinds[row] == ChangeBlock.ROW) {
                throw batch.badRecord(row, "the ordering column '" + nameOf(order) + "' is null");
            }
        }
    }

    private void sortUpdate(Batch batch, int row) {
        List<String> unchanged = changes.unchanged(batch, row);
        if (unchanged.isEmpty() || !sortPatch(batch, row, unchanged)) {
            whole[wholeCount++] = row;
        }
    }

    /** Returns false if the table has none of the unchanged columns, because the pipeline leaves them out. */
    private boolean sortPatch(Batch batch, int row, List<String> unchanged) {
        BitSet keeps = new BitSet();
        unchanged.stream().mapToInt(this::indexOf).filter(index -> index >= 0).forEach(keeps::set);
        Arrays.stream(markColumn).forEach(keeps::clear);
        if (keeps.isEmpty()) {
            return false;
        }
        kinds[row] = ChangeBlock.PATCH;
        addPartial(row, keeps);
        Batch single = gather(batch, partial, kept.size() - 1, kept.size());
        for (int i = keeps.nextClearBit(0); i < columns.size(); i = keeps.nextClearBit(i + 1)) {
            RequiredValues.check(fileSchema.columns().subList(i, i + 1), gathered.subList(i, i + 1), single);
        }
        return true;
    }

    // The ordering value is stored with the mark, so that a late row cannot undo the delete even after a restart.
    private void sortSoftDelete(int row) {
        BitSet keeps = new BitSet();
        keeps.set(0, columns.size());
        keeps.clear(markColumn[0]);
        for (int order : orderColumn) {
            keeps.set(order, columns.get(order).isNull(row));
        }
        addPartial(row, keeps);
    }

    private void addPartial(int row, BitSet keeps) {
        partial[kept.size()] = row;
        kept.add(keeps);
    }

    private Batch gather(Batch batch, int[] rows, int from, int to) {
        Columns.truncate(gathered, 0);
        Columns.appendRows(gathered, columns, rows, from, to);
        gatheredOffsets.clear();
        gatheredOffsets.appendRows(batch.offsets(), rows, from, to);
        return new Batch(fileSchema, gathered, batch.split(), gatheredOffsets);
    }

    private List<Column> pick(int[] indexes) {
        return Arrays.stream(indexes).mapToObj(columns::get).toList();
    }

    private int indexOf(String name) {
        return Names.indexOf(fileSchema.columns(), name);
    }

    private String nameOf(int index) {
        return fileSchema.columns().get(index).name();
    }
}
