package dev.tidewater.iceberg.internal.upsert;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import dev.tidewater.iceberg.internal.write.SchemaMatch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** A block's patches and soft deletes, in the columns that the table has by the time of the commit. */
final class PartialRows {
    final List<Column> columns;

    private final ChangeBlock block;
    // For each of the table's columns, its index when the task wrote; or below zero.
    private final int[] earlierIndexes;

    PartialRows(ChangeBlock block, Schema written, Schema table) {
        this.block = block;
        this.earlierIndexes = new int[table.columns().size()];
        List<NestedField> fields = new ArrayList<>();
        List<Column> values = new ArrayList<>();
        for (int i = 0; i < earlierIndexes.length; i++) {
            NestedField now = table.columns().get(i);
            NestedField then = written.asStruct().field(now.fieldId());
            earlierIndexes[i] = then == null ? -1 : written.columns().indexOf(then);
            if (then != null) {
                fields.add(NestedField.from(then).withName(now.name()).build());
                values.add(block.partialRows().get(earlierIndexes[i]));
            }
        }
        Schema renamed = new Schema(fields);
        SchemaMatch match = SchemaMatch.of(renamed, table);
        if (!match.fileSchema().asStruct().equals(table.asStruct())) {
            throw new PipelineException("a row that keeps stored values cannot be written, because the table has a"
                    + " column of type variant, geometry, geography or unknown, whose values would be lost");
        }
        LongColumn offsets = new LongColumn();
        while (offsets.size() < block.kept.size()) {
            offsets.append(0);
        }
        this.columns = match.arrange(new Batch(renamed, values, "partial rows", offsets));
    }

    /** The columns that a row keeps. A soft delete also keeps those that its task had not heard of. */
    BitSet keeps(int row, boolean isDelete) {
        BitSet written = BitSet.valueOf(new Slice().view(block.kept, row).copy());
        BitSet keeps = new BitSet();
        for (int i = 0; i < earlierIndexes.length; i++) {
            keeps.set(i, earlierIndexes[i] < 0 ? isDelete : written.get(earlierIndexes[i]));
        }
        return keeps;
    }
}
