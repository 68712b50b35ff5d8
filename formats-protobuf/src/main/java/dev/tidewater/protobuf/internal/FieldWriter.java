package dev.tidewater.protobuf.internal;

import dev.tidewater.column.Column;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.MapColumn;

/** Writes a field with its tags and lengths, as Protobuf's own libraries do: without the zeros that go unsaid. */
final class FieldWriter {
    final Field field;
    final Place place;

    private final Output out;
    private final Writer values;
    private final boolean omitsZero;
    private final boolean refusesNull;

    FieldWriter(Writers writers, Field field, Place place, boolean inMap) {
        this.field = field;
        this.place = place;
        this.out = writers.out;
        this.values = field.isMap() ? entries(writers, field.message(), place) : writers.of(field, place);
        this.omitsZero = field.label == Label.IMPLICIT && !inMap;
        this.refusesNull = field.label == Label.REQUIRED || (field.hasDefault && !writers.nullsAsDefaults);
    }

    void write(Column column, int row) {
        if (column.isNull(row)) {
            if (refusesNull) {
                throw place.is(
                        field.hasDefault
                                ? "null, which readers would take for its default value. To allow that, give the"
                                        + " format Protobuf.Option.NULLS_AS_DEFAULTS."
                                : "null, but required");
            }
        } else if (!field.label.repeats()) {
            writeOne(column, row);
        } else if (column instanceof MapColumn map) {
            for (int entry = map.start(row); entry < map.end(row); entry++) {
                writeOne(map, entry);
            }
        } else {
            writeList((ListColumn) column, row);
        }
    }

    private void writeList(ListColumn list, int row) {
        boolean packed = field.label == Label.PACKED && field.kind.isPackable() && list.start(row) < list.end(row);
        int start = packed ? out.open(field.number) : 0;
        for (int element = list.start(row); element < list.end(row); element++) {
            if (list.elements().isNull(element)) {
                throw place.is("a list with a null, which Protobuf cannot hold");
            } else if (packed) {
                values.write(list.elements(), element);
            } else {
                writeOne(list.elements(), element);
            }
        }
        if (packed) {
            out.close(start);
        }
    }

    private void writeOne(Column column, int row) {
        int before = out.at;
        boolean isZero;
        if (field.kind.wireType == Wire.DELIMITED) {
            int start = out.open(field.number);
            values.write(column, row);
            isZero = out.at == start;
            out.close(start);
        } else {
            out.tag(field.number, field.kind.wireType);
            int start = out.at;
            values.write(column, row);
            isZero = omitsZero && out.isZeroSince(start);
            if (field.kind == Kind.GROUP) {
                out.tag(field.number, Wire.GROUP_END);
            }
        }
        if (isZero && omitsZero) {
            out.at = before;
        }
    }

    private static Writer entries(Writers writers, Message entry, Place place) {
        FieldWriter key = new FieldWriter(writers, entry.fields.get(0), place.child("key"), true);
        FieldWriter value = new FieldWriter(writers, entry.fields.get(1), place.child("value"), true);
        return (map, row) -> {
            key.write(((MapColumn) map).keys(), row);
            value.write(((MapColumn) map).values(), row);
        };
    }
}
