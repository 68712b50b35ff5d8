package dev.tidewater.text.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Names new columns. Iceberg finds a column by its dotted path, and engines ignore case, so no two paths in the whole
 * schema may be alike in that way.
 */
final class ColumnNames {
    private static final String FOR_EMPTY_KEY = "_";

    /** Each path as it is spelled, by its form without case. */
    private final Map<String, String> taken = new HashMap<>();

    private ColumnNames() {}

    static List<KnownColumn> assign(List<KnownColumn> columns, Place root) {
        ColumnNames names = new ColumnNames();
        names.reserve(columns, root);
        return names.name(columns, root);
    }

    private void reserve(List<KnownColumn> columns, Place struct) {
        for (KnownColumn column : columns) {
            if (!column.name().isEmpty()) {
                Place place = struct.child(column.name());
                paths(column, place).forEach(this::take);
                take(place.shortPath);
                reserve(column.fields(), place.innermost(column.type()));
            }
        }
    }

    private List<KnownColumn> name(List<KnownColumn> columns, Place struct) {
        List<KnownColumn> named = new ArrayList<>(columns);
        Set<String> keys = new HashSet<>();
        // Fields get their own names before any name is made up.
        for (int i = 0; i < named.size(); i++) {
            KnownColumn column = named.get(i);
            boolean first = keys.add(column.key());
            if (first && column.name().isEmpty() && !column.key().isEmpty() && claim(column, column.key(), struct)) {
                named.set(i, column.named(column.key()));
            }
        }
        Map<String, String> firstNames = new HashMap<>();
        for (int i = 0; i < named.size(); i++) {
            KnownColumn column = named.get(i);
            if (column.name().isEmpty()) {
                column = column.named(makeUp(column, firstNames, struct));
            }
            firstNames.putIfAbsent(column.key(), column.name());
            named.set(i, column);
        }
        named.replaceAll(column -> column.withFields(
                name(column.fields(), struct.child(column.name()).innermost(column.type()))));
        return named;
    }

    private String makeUp(KnownColumn column, Map<String, String> firstNames, Place struct) {
        String first = firstNames.get(column.key());
        String stem = first != null ? first + column.suffix() : column.key().isEmpty() ? FOR_EMPTY_KEY : column.key();
        String name = stem;
        for (int number = 2; !claim(column, name, struct); number++) {
            name = stem + "_" + number;
        }
        return name;
    }

    private boolean claim(KnownColumn column, String name, Place struct) {
        Place place = struct.child(name);
        List<String> paths = paths(column, place);
        // A short path may repeat a full one exactly, which Iceberg then prefers.
        if (!taken.getOrDefault(fold(place.shortPath), place.shortPath).equals(place.shortPath)) {
            return false;
        }
        for (String path : paths) {
            if (taken.containsKey(fold(path))) {
                return false;
            }
        }
        paths.forEach(this::take);
        take(place.shortPath);
        return true;
    }

    private void take(String path) {
        taken.putIfAbsent(fold(path), path);
    }

    /** The column's path, and those of its elements, keys, values and declared fields. */
    private static List<String> paths(KnownColumn column, Place place) {
        List<String> paths = new ArrayList<>();
        addPaths(paths, place.path, column.withFields(List.of()).icebergType(column.type(), new KnownColumn.Ids()));
        return paths;
    }

    private static void addPaths(List<String> paths, String path, Type type) {
        paths.add(path);
        if (type.isNestedType()) {
            for (Types.NestedField field : type.asNestedType().fields()) {
                addPaths(paths, path + "." + field.name(), field.type());
            }
        }
    }

    private static String fold(String path) {
        return path.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT);
    }
}
