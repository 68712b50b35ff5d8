package dev.tidewater.text.internal;

import dev.tidewater.column.Column;

/**
 * Picks the column for a value of an inferred field: the first that holds it exactly. The decoder asks only about
 * values that the usual spelling of the first column's type does not cover.
 */
final class Choice {
    private final ShapeReader shapes;
    private final Place place;
    private final JsonField[] columns;
    private final long[] types;
    /** False for the values within a list or map, which fit, or else send all of it to another column. */
    private final boolean isField;

    /** Some part of a value has no column where it is being read. It is control flow, with no stack trace. */
    static final class Misfit extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Misfit() {
            super(null, null, false, false);
        }
    }

    Choice(ShapeReader shapes, Place place, JsonField[] columns, long[] types, boolean isField) {
        this.shapes = shapes;
        this.place = place;
        this.columns = columns;
        this.types = types;
        this.isField = isField;
    }

    /** Reads a value that is not null. The first column gets a row in any case; the struct's reader fills the rest. */
    int read(JsonReader reader, byte[] bytes, int at, int limit) {
        Column first = columns[0].column;
        long shape = shapes.of(place, bytes, at, limit);
        for (int i = 0; i < types.length; i++) {
            if (Shapes.holds(types[i], shape)) {
                if (i > 0) {
                    first.appendNull();
                } else if (Shapes.levels(types[0]) > 0) {
                    // The reader has tried this list or map already, so a struct within it has outgrown its columns.
                    throw new Misfit();
                }
                return reader.readHeld(columns[i], bytes, at, limit);
            }
        }
        if (!isField) {
            throw new Misfit();
        }
        first.appendNull();
        return skipEmpty(shapes, place.depth, bytes, at, limit);
    }

    /** Passes a value that needs no column yet. */
    static int skipEmpty(ShapeReader shapes, int depth, byte[] bytes, int at, int limit) {
        int end = shapes.skipEmpty(depth, bytes, at, limit);
        if (end == ShapeReader.NOT_EMPTY) {
            throw new Misfit();
        }
        return end;
    }
}
