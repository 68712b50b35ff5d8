package dev.tidewater.text.internal;

import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A place in messages or in a schema, and what the user's options say about it. One thread uses it. */
final class Place {
    /** As Iceberg spells it: {@code items.element.price}. */
    final String path;
    /** Iceberg's other spelling, without the step to a struct in a list or map: {@code items.price}. */
    final String shortPath;
    /** The path of the field whose value is here, or whose lists and maps hold what is here. */
    final String field;
    /** How many objects and arrays lie around a value here. */
    final int depth;

    final boolean isMap;
    final boolean isText;
    final Types.@Nullable NestedField pin;

    private final Inference inference;
    private final String shortPrefix;
    private final @Nullable Place[] inner = new Place[2];

    private Place(Inference inference, String path, String shortPath, int depth, @Nullable Place container) {
        this.inference = inference;
        this.path = path;
        this.shortPath = shortPath;
        this.depth = depth;
        this.field = container == null ? path : container.field;
        this.shortPrefix = container == null ? shortPath : container.shortPath;
        this.isMap = inference.maps().contains(path) || inference.maps().contains(shortPath);
        this.isText = inference.texts().contains(path) || inference.texts().contains(shortPath);
        Types.StructType pins = inference.pins().schema().asStruct();
        this.pin = pins.field(path) != null ? pins.field(path) : pins.field(shortPath);
    }

    static Place root(Inference inference) {
        return new Place(inference, "", "", 0, null);
    }

    /** The place of a field of the object that is here. */
    Place child(String key) {
        return depth == 0
                ? new Place(inference, key, key, 1, null)
                : new Place(inference, path + "." + key, shortPrefix + "." + key, depth + 1, null);
    }

    /** The place of the values of the map, or else the elements of the list, that is here. */
    Place inner(boolean map) {
        int index = map ? 1 : 0;
        Place place = inner[index];
        if (place == null) {
            String step = map ? ".value" : ".element";
            place = new Place(inference, path + step, shortPath + step, depth + 1, this);
            inner[index] = place;
        }
        return place;
    }

    /** The place of the innermost values of a value of this shape. */
    Place innermost(long shape) {
        return Shapes.levels(shape) == 0 ? this : inner(Shapes.isMap(shape, 0)).innermost(Shapes.inner(shape));
    }

    /** Whether the user has chosen the column of the field that is here. */
    boolean isPinned() {
        return pin != null || isText;
    }

    /** How to stop the object that is here from taking a column for each key. */
    String foldingAdvice() {
        String map = depth == 0 ? "..." : '"' + path + '"';
        String text = depth == 0 ? "..." : '"' + field + '"';
        return "To keep an object in one column, add .asMap(" + map + ") or .asText(" + text + ") to the format.";
    }
}
