package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Column;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** The schema that a source reads with, and the table in which its field ids have their meaning. */
record Shape(String tableUuid, Schema schema) implements Serializable {
    static Shape lookUp(TableName name, Function<Table, Schema> schema) {
        try (TableLoader loader = new TableLoader(name)) {
            return loader.withTable(table -> new Shape(uuidOf(table), schema.apply(table)));
        }
    }

    /** Format version 1 allows a table to have none. */
    static String uuidOf(Table table) {
        return String.valueOf(
                ((HasTableOperations) table).operations().current().uuid());
    }

    /** Keeps these top-level columns, in the schema's order, and the key if it is among them. */
    Shape select(Set<String> columns) {
        List<Types.NestedField> kept = schema.columns().stream()
                .filter(column -> columns.contains(column.name()))
                .toList();
        if (kept.size() == schema.columns().size()) {
            return this;
        }
        Set<Integer> key = schema.identifierFieldIds();
        boolean keepsKey =
                TypeUtil.indexById(Types.StructType.of(kept)).keySet().containsAll(key);
        return new Shape(tableUuid, new Schema(schema.schemaId(), kept, keepsKey ? key : Set.of()));
    }

    /** What the plan says of a selection. */
    String describeAsPartOf(Shape whole) {
        return equals(whole)
                ? ""
                : ", only columns "
                        + schema.columns().stream().map(Types.NestedField::name).toList();
    }

    void requireSupportedTypes(TableName name) {
        for (Types.NestedField column : schema.columns()) {
            try {
                Column.of(column.type());
            } catch (IllegalArgumentException e) {
                throw new PipelineException(
                        "Column '" + column.name() + "' of table " + name + " cannot be read. " + e.getMessage()
                                + ". Leave it out with select(...) or drop(...).",
                        e);
            }
        }
    }

    /** Checks that every value that was written with another of the table's schemas fits this one. */
    void requireFits(Schema written, TableName name) {
        for (Types.NestedField ours : TypeUtil.indexById(schema.asStruct()).values()) {
            Types.NestedField theirs = written.findField(ours.fieldId());
            if (theirs == null) {
                continue;
            }
            boolean widened = ours.type().isPrimitiveType()
                    && !ours.type().equals(theirs.type())
                    && TypeUtil.isPromotionAllowed(ours.type(), theirs.type().asPrimitiveType());
            if (widened || (ours.isRequired() && theirs.isOptional() && written.schemaId() > schema.schemaId())) {
                throw new PipelineException("Column '" + schema.findColumnName(ours.fieldId()) + "' of table " + name
                        + " has become " + (widened ? theirs.type() : "optional") + " since its schema was looked up."
                        + " Build the pipeline again, from catalog.table(...) on: it goes on where it stopped.");
            }
        }
    }
}
