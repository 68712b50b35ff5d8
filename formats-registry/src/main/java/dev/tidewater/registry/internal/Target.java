package dev.tidewater.registry.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.OutgrownSchemaException;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** The columns that messages are read into, and the rule by which a field finds its own. */
public final class Target {
    final Shape columns;
    final boolean countsSkipped;

    private final @Nullable String learned;

    private Target(Shape columns, @Nullable String learned, boolean countsSkipped) {
        this.columns = columns;
        this.learned = learned;
        this.countsSkipped = countsSkipped;
    }

    public static Target declared(Shape columns, boolean countsSkipped) {
        return new Target(columns, null, countsSkipped);
    }

    public static Target learned(String text) {
        return new Target(parse(text), text, false);
    }

    public Schema schema() {
        return columns.toSchema();
    }

    boolean isDeclared() {
        return learned == null;
    }

    /** Throws if learned columns have no room for a version. */
    void admit(Shape version) {
        if (learned != null) {
            Merger merger = new Merger();
            merger.merge(version, parse(learned), "");
            String change = merger.firstChange();
            if (change != null) {
                throw new OutgrownSchemaException(change);
            }
        }
    }

    /** The index of each field's column in a struct, or {@link Merger#NONE}. */
    int[] place(Shape struct, Shape into, String path) {
        if (learned != null) {
            return new Merger().place(struct, into, path);
        }
        List<Shape> fields = struct.children;
        int[] places = new int[fields.size()];
        Arrays.fill(places, Merger.NONE);
        BitSet filled = new BitSet();
        for (Likeness likeness : Likeness.values()) {
            for (int c = filled.nextClearBit(0); c < into.children.size(); c = filled.nextClearBit(c + 1)) {
                Shape column = into.children.get(c);
                int found = Merger.NONE;
                for (int f = 0; f < places.length; f++) {
                    if (places[f] == Merger.NONE && likeness.holds(fields.get(f), column)) {
                        if (found != Merger.NONE) {
                            throw new BadRecordException("column '" + Merger.join(path, column.name) + "' could mean '"
                                    + fields.get(found).name + "' or '" + fields.get(f).name + "'");
                        }
                        found = f;
                    }
                }
                if (found != Merger.NONE) {
                    places[found] = c;
                    filled.set(c);
                }
            }
        }
        return places;
    }

    /** The stored form: the columns as text, and what else is known of each by its place in {@link Shape#flattened()}. */
    static String print(Shape columns) {
        if (columns.children.isEmpty()) {
            return "";
        }
        Map<String, Object> document = new TreeMap<>(Map.of("columns", Schemas.describe(columns.toSchema())));
        Map<Integer, Object> aliases = new TreeMap<>();
        List<Integer> jsonText = new ArrayList<>();
        List<Shape> all = columns.flattened();
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).isJsonText) {
                jsonText.add(i);
            }
            if (!all.get(i).aliases.isEmpty()) {
                aliases.put(i, all.get(i).aliases);
            }
        }
        if (!aliases.isEmpty()) {
            document.put("aliases", aliases);
        }
        if (!jsonText.isEmpty()) {
            document.put("jsonText", jsonText);
        }
        return Documents.print(document);
    }

    static Shape parse(String learned) {
        if (learned.isEmpty()) {
            return Shape.of(new Schema());
        }
        Map<?, ?> document = Documents.parse(learned);
        if (!(document.get("columns") instanceof String text)) {
            throw new PipelineException("The stored columns were not learned from a schema registry: " + learned);
        }
        Shape columns = Shape.of(Schemas.parse(text));
        List<Shape> all = columns.flattened();
        if (document.get("jsonText") instanceof List<?> places) {
            places.forEach(place -> all.get(Integer.parseInt(place.toString())).isJsonText = true);
        }
        if (document.get("aliases") instanceof Map<?, ?> aliases) {
            aliases.forEach((place, names) -> ((List<?>) names)
                    .forEach(name ->
                            all.get(Integer.parseInt(place.toString())).aliases.add(name.toString())));
        }
        return columns;
    }

    private enum Likeness {
        IDENTITY,
        NAME,
        ALIAS,
        NAME_IN_ANY_CASE;

        boolean holds(Shape field, Shape column) {
            return switch (this) {
                case IDENTITY -> column.identity() != null && Objects.equals(column.identity(), field.identity());
                case NAME -> field.name.equals(column.name);
                case ALIAS -> column.aliases.contains(field.name) || field.aliases.contains(column.name);
                case NAME_IN_ANY_CASE -> field.name.equalsIgnoreCase(column.name);
            };
        }
    }
}
