package dev.tidewater.text.internal;

import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * A column that has been learned. A field whose values conflict has several, with the same key.
 *
 * @param name empty until {@link ColumnNames} has given it one
 * @param type a {@linkplain Shapes shape} with one base type
 * @param declared for {@link BaseType#DECLARED}, the type as {@link Schemas} spells it
 * @param fields for {@link BaseType#STRUCT}, the struct's columns
 */
record KnownColumn(String key, String name, long type, String declared, List<KnownColumn> fields) {
    /** The column that the user has chosen for a field. */
    static KnownColumn pinned(String key, Place place) {
        if (place.pin == null) {
            return new KnownColumn(key, "", Shapes.of(BaseType.JSON), "", List.of());
        }
        for (BaseType base : BaseType.values()) {
            if (base.type.equals(place.pin.type())) {
                return new KnownColumn(key, "", Shapes.of(base), "", List.of());
            }
        }
        return new KnownColumn(key, "", Shapes.of(BaseType.DECLARED), Schemas.describe(place.pin.type()), List.of());
    }

    /** How many columns of values these are. A struct is not one itself. */
    static int count(List<KnownColumn> columns) {
        int count = 0;
        for (KnownColumn column : columns) {
            count += column.base() == BaseType.STRUCT ? count(column.fields) : 1;
        }
        return count;
    }

    static Types.StructType struct(List<KnownColumn> columns, TypeUtil.NextID ids) {
        List<Types.NestedField> fields = new ArrayList<>();
        for (KnownColumn column : columns) {
            fields.add(Types.NestedField.optional(ids.get(), column.name, column.icebergType(column.type, ids)));
        }
        return Types.StructType.of(fields);
    }

    BaseType base() {
        return Shapes.base(type);
    }

    KnownColumn named(String newName) {
        return new KnownColumn(key, newName, type, declared, fields);
    }

    KnownColumn withFields(List<KnownColumn> newFields) {
        return new KnownColumn(key, name, type, declared, newFields);
    }

    /** Whether it takes values. It does not if an option, added or removed since, asks for another kind of column. */
    boolean isInUse(Place place) {
        if (place.isPinned()) {
            KnownColumn wanted = pinned(key, place);
            boolean sameAsDeclared = base() != BaseType.STRUCT
                    && base() != BaseType.JSON
                    && wanted.declared.equals(Schemas.describe(icebergType(type, new Ids())));
            return sameAsDeclared || (type == wanted.type && declared.equals(wanted.declared));
        }
        Place at = place;
        for (int level = 0; level < Shapes.levels(type); level++) {
            if (Shapes.isMap(type, level) && !at.isMap) {
                return false;
            }
            at = at.inner(Shapes.isMap(type, level));
        }
        return base() != BaseType.DECLARED && !(base() == BaseType.STRUCT && at.isMap);
    }

    /** Whether Iceberg can widen it to the type that the user has chosen since. */
    boolean widensTo(Type wider) {
        return base() == BaseType.DECLARED
                && wider.isPrimitiveType()
                && TypeUtil.isPromotionAllowed(Schemas.parseType(declared), wider.asPrimitiveType());
    }

    /** What follows the field's name if this is not its first column, such as {@code _list_string}. */
    String suffix() {
        StringBuilder suffix = new StringBuilder("_");
        for (int level = 0; level < Shapes.levels(type); level++) {
            suffix.append(Shapes.isMap(type, level) ? "map_" : "list_");
        }
        String word = base() == BaseType.DECLARED ? declared.replaceFirst("(?s)\\W.*", "") : base().suffix;
        return suffix + word.toLowerCase(Locale.ROOT);
    }

    Type icebergType(long shape, TypeUtil.NextID ids) {
        if (Shapes.levels(shape) > 0) {
            Type inner = icebergType(Shapes.inner(shape), ids);
            return Shapes.isMap(shape, 0)
                    ? Types.MapType.ofOptional(ids.get(), ids.get(), Types.StringType.get(), inner)
                    : Types.ListType.ofOptional(ids.get(), inner);
        }
        return switch (base()) {
            case STRUCT -> struct(fields, ids);
            case DECLARED -> TypeUtil.assignFreshIds(Schemas.parseType(declared), ids);
            default -> base().type;
        };
    }

    /** Field ids from 1. */
    static final class Ids implements TypeUtil.NextID {
        private int last;

        @Override
        public int get() {
            return ++last;
        }
    }
}
