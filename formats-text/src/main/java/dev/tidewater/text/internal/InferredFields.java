package dev.tidewater.text.internal;

import dev.tidewater.column.Column;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.types.Types;

/** Sets up the fields of the JSON decoder for learned columns. */
final class InferredFields {
    private static final JsonField[] NO_CHILDREN = {};

    private final Declaration plain = Declaration.ofAllColumns();
    private final ShapeReader shapes = new ShapeReader();
    private final Inference inference;

    private InferredFields(Inference inference) {
        this.inference = inference;
    }

    static JsonField root(Inference inference, List<KnownColumn> known, StructColumn rows) {
        return new InferredFields(inference).struct(known, Place.root(inference), rows);
    }

    private JsonField struct(List<KnownColumn> known, Place place, StructColumn column) {
        JsonField[] children = new JsonField[known.size()];
        Sightings.Known byKey = new Sightings.Known(known);
        for (int i = 0; i < children.length; i++) {
            if (children[i] == null) {
                String key = known.get(i).key();
                addField(children, known, byKey.of(key), place.child(key), column.fields());
            }
        }
        JsonField struct = field(place, column, JsonField.STRUCT, children);
        struct.unknownKeys = shapes;
        return struct;
    }

    /** Sets up the columns of one key, which are at these indexes. The first one in use answers to the key. */
    private void addField(
            JsonField[] children, List<KnownColumn> known, List<Integer> indexes, Place place, List<Column> columns) {
        List<Integer> used = new ArrayList<>();
        for (int index : indexes) {
            KnownColumn column = known.get(index);
            if (!column.isInUse(place)) {
                children[index] = field(place, columns.get(index), JsonField.JSON_TEXT, NO_CHILDREN);
                continue;
            }
            used.add(index);
            children[index] = place.pin != null
                    ? new JsonField(inference.pins(), place.path, place.pin, columns.get(index), place.depth)
                    : value(column, column.type(), place, columns.get(index), true);
        }
        JsonField[] choices = new JsonField[used.size()];
        long[] types = new long[used.size()];
        for (int i = 0; i < used.size(); i++) {
            choices[i] = children[used.get(i)];
            types[i] = known.get(used.get(i)).type();
        }
        if (!used.isEmpty()) {
            choices[0].key = known.get(used.get(0)).key();
            choices[0].choice = place.isPinned() ? null : new Choice(shapes, place, choices, types, true);
        }
    }

    private JsonField value(KnownColumn known, long type, Place place, Column column, boolean isField) {
        if (column instanceof StructColumn struct) {
            return struct(known.fields(), place, struct);
        }
        if (!(column instanceof RepeatedColumn repeated)) {
            int kind = switch (known.base()) {
                case JSON -> JsonField.JSON_TEXT;
                case DATE -> JsonField.EXACT_DATE;
                case TIMESTAMP -> JsonField.EXACT_TIMESTAMP;
                case TIMESTAMPTZ -> JsonField.EXACT_TIMESTAMPTZ;
                default -> JsonField.kindOf(column);
            };
            return field(place, column, kind, NO_CHILDREN);
        }
        boolean map = Shapes.isMap(type, 0);
        long innerType = Shapes.inner(type);
        JsonField inner =
                value(known, innerType, place.inner(map), repeated.children().get(map ? 1 : 0), false);
        if (known.base() != BaseType.JSON) {
            inner.choice = new Choice(shapes, place.inner(map), new JsonField[] {inner}, new long[] {innerType}, false);
        }
        JsonField[] children = map
                ? new JsonField[] {field(place, repeated.children().get(0), JsonField.STRING, NO_CHILDREN), inner}
                : new JsonField[] {inner};
        return field(place, column, isField ? JsonField.CHOSEN_AS_A_WHOLE : JsonField.kindOf(column), children);
    }

    private JsonField field(Place place, Column column, int kind, JsonField[] children) {
        Types.NestedField field = Types.NestedField.optional(0, place.path, column.type());
        return new JsonField(plain, field, column, place.depth, kind, children);
    }
}
