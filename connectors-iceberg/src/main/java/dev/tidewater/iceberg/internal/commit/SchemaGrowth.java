package dev.tidewater.iceberg.internal.commit;

import dev.tidewater.value.Names;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The columns that a table must gain or widen, at any depth, to hold an input. It never drops or narrows one. */
final class SchemaGrowth {
    private final Schema stored;
    private final UpdateSchema update;
    private boolean needed;

    SchemaGrowth(Table table, Schema input) {
        update = table.updateSchema();
        stored = table.schema();
        grow(null, stored.asStruct(), input.asStruct());
    }

    boolean isNeeded() {
        return needed;
    }

    Schema preview() {
        return update.apply();
    }

    /** Fails if the table has changed since this was planned. */
    void commit() {
        update.commit();
    }

    private void grow(@Nullable String parent, Types.StructType columns, Types.StructType inputs) {
        // A column that one input names exactly is not also meant by another that differs in case.
        List<NestedField> unclaimed = columns.fields().stream()
                .filter(column -> inputs.field(column.name()) == null)
                .toList();
        for (NestedField input : inputs.fields()) {
            NestedField column = columns.field(input.name());
            int similar = column == null ? Names.indexOf(unclaimed, input.name()) : Names.ABSENT;
            column = similar == Names.ABSENT ? column : unclaimed.get(similar);
            if (column == null) {
                update.addColumn(parent, input.name(), input.type(), input.doc());
                needed = true;
            } else {
                widen(column, input.type());
            }
        }
    }

    private void widen(NestedField column, Type input) {
        Type type = column.type();
        String name = stored.findColumnName(column.fieldId());
        if (type.isStructType() && input.isStructType()) {
            grow(name, type.asStructType(), input.asStructType());
        } else if (type.isListType() && input.isListType()) {
            widen(type.asListType().fields().get(0), input.asListType().elementType());
        } else if (type.isMapType() && input.isMapType()) {
            widen(type.asMapType().fields().get(1), input.asMapType().valueType());
        } else if (type.isPrimitiveType()
                && input.isPrimitiveType()
                && !type.equals(input)
                && TypeUtil.isPromotionAllowed(type, input.asPrimitiveType())) {
            update.updateColumn(name, input.asPrimitiveType());
            needed = true;
        }
    }
}
