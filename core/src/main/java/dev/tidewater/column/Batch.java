package dev.tidewater.column;

import dev.tidewater.BadRecordException;
import java.util.List;
import org.apache.iceberg.Schema;

/**
 * Some rows of one split, in source order. A batch is lent: whoever receives it may not change it, and must copy what
 * it wants to keep, because its maker fills the same columns again.
 *
 * @param schema the names and types of the columns
 * @param columns one for each top-level field of the schema
 * @param split the id of the split that the rows came from
 * @param offsets each row's offset in that split
 */
public record Batch(Schema schema, List<Column> columns, String split, LongColumn offsets) {
    /** Checks that there is a column for each field, and a row in it for each offset. */
    public Batch {
        if (columns.size() != schema.columns().size()) {
            throw new IllegalArgumentException(columns.size() + " columns were given for " + schema.asStruct());
        }
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).size() != offsets.size()) {
                throw new IllegalArgumentException(
                        "Column '" + schema.columns().get(i).name() + "' has "
                                + columns.get(i).size() + " rows in a batch of " + offsets.size());
            }
        }
    }

    /** The number of rows. */
    public int size() {
        return offsets.size();
    }

    /** The same rows, with other columns. */
    public Batch with(Schema newSchema, List<Column> newColumns) {
        return new Batch(newSchema, newColumns, split, offsets);
    }

    /** The error to throw for a row that cannot go on, naming the record that it came from. */
    public BadRecordException badRecord(int row, String reason) {
        return new BadRecordException(reason).at(split, offsets.get(row));
    }
}
