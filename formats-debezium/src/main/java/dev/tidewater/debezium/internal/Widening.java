package dev.tidewater.debezium.internal;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** How columns grow with the schemas that are embedded in events. Field ids mean nothing here. */
final class Widening {
    private Widening() {}

    /** The known type with what the other adds: further fields, and Iceberg's promotions. Where they clash, it stays. */
    static Type merge(Type known, Type other) {
        if (known.isPrimitiveType() || known.typeId() != other.typeId()) {
            return promotes(known, other) ? other : known;
        }
        if (known.isListType()) {
            return Types.ListType.ofOptional(
                    0,
                    merge(known.asListType().elementType(), other.asListType().elementType()));
        }
        if (known.isMapType()) {
            Types.MapType map = known.asMapType();
            return Types.MapType.ofOptional(
                    0,
                    1,
                    map.keyType(),
                    merge(map.valueType(), other.asMapType().valueType()));
        }
        List<Types.NestedField> fields = new ArrayList<>();
        for (Types.NestedField field : known.asStructType().fields()) {
            Type namesake = other.asStructType().fieldType(field.name());
            Type type = namesake == null ? field.type() : merge(field.type(), namesake);
            fields.add(Types.NestedField.optional(fields.size(), field.name(), type));
        }
        for (Types.NestedField field : other.asStructType().fields()) {
            if (known.asStructType().field(field.name()) == null) {
                fields.add(Types.NestedField.optional(fields.size(), field.name(), field.type()));
            }
        }
        return Types.StructType.of(fields);
    }

    /** Whether a column takes values of a primitive type as they are. */
    static boolean holds(Type column, Type value) {
        return column.equals(value) || promotes(value, column);
    }

    private static boolean promotes(Type from, Type to) {
        return from.isPrimitiveType()
                && to.isPrimitiveType()
                && TypeUtil.isPromotionAllowed(from, to.asPrimitiveType());
    }
}
