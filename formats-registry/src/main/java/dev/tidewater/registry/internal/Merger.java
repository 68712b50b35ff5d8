package dev.tidewater.registry.internal;

import dev.tidewater.value.Schemas;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/** Adds a version's fields to the columns, and says which column each field belongs in. */
final class Merger {
    static final int NONE = -1;

    private @Nullable String firstChange;

    /** The first thing that merging changed, in words, or null. */
    @Nullable
    String firstChange() {
        return firstChange;
    }

    /** Makes room in a column for all values of a field of a compatible type. */
    void merge(Shape field, Shape column, String path) {
        if (field.type.isPrimitiveType()) {
            if (!promotes(field.type, column.type)) {
                column.type = field.type;
                changed(path, "is now " + Schemas.describe(field.type));
            }
        } else if (field.type.isStructType()) {
            int[] places = place(field, column, path);
            for (int i = 0; i < places.length; i++) {
                if (places[i] != NONE) {
                    Shape child = field.children.get(i);
                    merge(child, column.children.get(places[i]), join(path, child.name));
                }
            }
        } else {
            int last = field.children.size() - 1;
            merge(field.children.get(last), column.children.get(last), join(path, field.children.get(last).name));
        }
    }

    /** Returns the index of each field's column, adding those that are missing. A hollow field may have none. */
    int[] place(Shape struct, Shape columns, String path) {
        Placement placement = new Placement(struct, columns, path);
        // All fields try one rule before any tries the next, so that a made-up name never displaces a real one.
        for (Rule rule : Rule.values()) {
            for (int field = 0; field < placement.places.length; field++) {
                if (placement.places[field] == NONE) {
                    placement.apply(rule, field);
                }
            }
        }
        return placement.places;
    }

    private static boolean promotes(Type from, Type to) {
        return TypeUtil.isPromotionAllowed(from, to.asPrimitiveType());
    }

    static String join(String path, String name) {
        return path.isEmpty() ? name : path + "." + name;
    }

    private static boolean compatible(Shape field, Shape column) {
        if (field.type.typeId() != column.type.typeId() || field.type.isPrimitiveType()) {
            return field.type.isPrimitiveType()
                    && column.type.isPrimitiveType()
                    && field.isJsonText == column.isJsonText
                    && (promotes(field.type, column.type) || promotes(column.type, field.type));
        }
        if (field.type.isStructType()) {
            return true;
        }
        int last = field.children.size() - 1;
        // Iceberg does not alter a map's keys.
        return (field.type.isListType() || field.children.get(0).type.equals(column.children.get(0).type))
                && compatible(field.children.get(last), column.children.get(last));
    }

    /** A column for such a field, whose structs have no fields yet. */
    private static Shape blank(String name, Shape field) {
        Shape column = new Shape(name, field.type, false);
        column.isJsonText = field.isJsonText;
        if (!field.type.isStructType()) {
            field.children.forEach(child -> column.children.add(blank(child.name, child)));
        }
        return column;
    }

    private static String suffix(Type type) {
        String words = type.isNestedType() ? fold(type.typeId().name()) : Schemas.describe(type);
        return "_" + words.replace('(', '_').replace(',', '_').replace(")", "");
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private void changed(String path, String how) {
        if (firstChange == null) {
            firstChange = "field '" + path + "' " + how;
        }
    }

    private enum Rule {
        SAME_NAME,
        OTHER_NAME,
        NEW_COLUMN,
        SIBLING
    }

    private final class Placement {
        final int[] places;

        private final Shape struct;
        private final Shape columns;
        private final String path;
        // No two columns differ only in case.
        private final Map<String, Integer> byName = new HashMap<>();
        private final Map<String, Integer> byAlias = new HashMap<>();
        private final BitSet taken = new BitSet();

        Placement(Shape struct, Shape columns, String path) {
            this.struct = struct;
            this.columns = columns;
            this.path = path;
            this.places = new int[struct.children.size()];
            Arrays.fill(places, NONE);
            for (int i = 0; i < columns.children.size(); i++) {
                byName.put(fold(columns.children.get(i).name), i);
                for (String alias : columns.children.get(i).aliases) {
                    byAlias.putIfAbsent(alias, i);
                }
            }
        }

        void apply(Rule rule, int index) {
            Shape field = struct.children.get(index);
            Integer namesake = byName.get(fold(field.name));
            switch (rule) {
                case SAME_NAME -> {
                    if (namesake != null && columns.children.get(namesake).name.equals(field.name)) {
                        take(index, namesake);
                    }
                }
                case OTHER_NAME -> {
                    take(index, namesake);
                    take(index, byAlias.get(field.name));
                    for (String alias : field.aliases) {
                        take(index, byName.get(fold(alias)));
                        take(index, byAlias.get(alias));
                    }
                }
                case NEW_COLUMN -> {
                    if (namesake == null && !field.isHollow()) {
                        add(index, field.name);
                    }
                }
                case SIBLING -> {
                    for (int n = 1; places[index] == NONE && !field.isHollow(); n++) {
                        String name = field.name
                                + (field.isJsonText ? "_json" : suffix(field.type))
                                + (n == 1 ? "" : "_" + n);
                        if (byName.containsKey(fold(name))) {
                            take(index, byName.get(fold(name)));
                        } else {
                            add(index, name);
                        }
                    }
                }
            }
            if (rule != Rule.SIBLING && places[index] != NONE) {
                rememberNames(field, columns.children.get(places[index]));
            }
        }

        private void take(int index, @Nullable Integer column) {
            if (places[index] == NONE
                    && column != null
                    && !taken.get(column)
                    && compatible(struct.children.get(index), columns.children.get(column))) {
                places[index] = column;
                taken.set(column);
            }
        }

        private void add(int index, String name) {
            Shape field = struct.children.get(index);
            byName.put(fold(name), columns.children.size());
            columns.children.add(blank(name, field));
            take(index, columns.children.size() - 1);
            changed(join(path, field.name), name.equals(field.name) ? "is new" : "has another type");
        }

        private void rememberNames(Shape field, Shape column) {
            int before = column.aliases.size();
            column.aliases.addAll(field.aliases);
            column.aliases.add(field.name);
            column.aliases.removeIf(column.name::equalsIgnoreCase);
            if (column.aliases.size() != before) {
                changed(join(path, field.name), "has another name");
            }
        }
    }
}
