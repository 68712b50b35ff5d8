package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.Source;
import dev.tidewater.spi.Changes;
import dev.tidewater.spi.SplitEnumerator;
import dev.tidewater.spi.SplitReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * A table's inserts and deletes, once its schema is known. They are one split, since only within a split does every
 * engine and every sink keep their order.
 *
 * @param projected the table's columns that are read
 */
record ChangeScan(TableName name, ReadOptions options, Shape whole, Shape projected) implements Source {
    /** Reads only these columns of the table, and its key. */
    ChangeScan select(Set<String> columns) {
        Set<String> stored = new HashSet<>(columns);
        stored.remove(Changes.KIND);
        whole.schema().columns().stream()
                .filter(column -> whole.schema().identifierFieldIds().contains(column.fieldId()))
                .forEach(column -> stored.add(column.name()));
        if (stored.isEmpty()) {
            stored.add(whole.schema().columns().get(0).name());
        }
        return new ChangeScan(name, options, whole, whole.select(stored));
    }

    @Override
    public Schema schema() {
        List<Types.NestedField> columns = new ArrayList<>(projected.schema().columns());
        for (Types.NestedField column : columns) {
            if (Changes.isReserved(column.name())) {
                throw new PipelineException("Table " + name + " has a column '" + column.name() + "', and changes()"
                        + " needs that name for itself. If the table is a log of changes, read it with stream().");
            }
        }
        columns.add(
                Types.NestedField.required(whole.schema().highestFieldId() + 1, Changes.KIND, Types.StringType.get()));
        return new Schema(columns, projected.schema().identifierFieldIds());
    }

    @Override
    public SplitEnumerator openEnumerator() {
        projected.requireSupportedTypes(name);
        return new ChangeEnumerator(this);
    }

    @Override
    public SplitReader openReader() {
        return new ChangeReader(this);
    }

    @Override
    public String toString() {
        return "Iceberg table " + name + options + projected.describeAsPartOf(whole);
    }
}
