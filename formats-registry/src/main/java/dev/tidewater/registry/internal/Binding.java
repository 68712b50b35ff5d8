package dev.tidewater.registry.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.RepeatedColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.registry.spi.Copier;
import dev.tidewater.registry.spi.MessageType;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Envelope;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads messages of one version into the target's columns. A top-level field that is laid out as its column is decoded
 * straight into it. Any other is decoded into a column of its own type, and copied from there.
 */
public final class Binding {
    private static final int[] FIRST_COLUMN = {0};

    private final Target target;
    private final MessageType.RowReader reader;
    private final Column[] scratch;
    private final Copier[] afterwards;
    private int skipped;

    Binding(MessageType type, Target target, StructColumn rows) {
        this.target = target;
        Shape version = Shape.of(type);
        target.admit(version);
        boolean anyName = type.isPlainValue() && target.isDeclared() && target.columns.children.size() == 1;
        int[] places = anyName ? FIRST_COLUMN : target.place(version, target.columns, "");
        @Nullable Column[] columns = new Column[places.length];
        List<Column> own = new ArrayList<>();
        List<Copier> copiers = absentFields(places, target.columns, rows, "");
        for (int i = 0; i < places.length; i++) {
            Shape field = version.children.get(i);
            if (places[i] == Merger.NONE) {
                skipped++;
                continue;
            }
            Shape column = target.columns.children.get(places[i]);
            Column into = rows.fields().get(places[i]);
            if (sameLayout(field, column, field.name)) {
                columns[i] = into;
            } else {
                Column from = into.scratch(field.type);
                columns[i] = from;
                own.add(from);
                copiers.add(copier(field, from, column, into, field.name));
            }
        }
        this.reader = type.reader(columns);
        this.scratch = own.toArray(new Column[0]);
        this.afterwards = copiers.toArray(new Copier[0]);
    }

    /** A decoder of messages that are all of one type, and have no framing. */
    public static Decoder bareDecoder(MessageType type, Target target) {
        return new RowDecoder(target) {
            private final Binding binding = new Binding(type, target, rows);

            @Override
            int read(byte[] bytes, int from, int to, @Nullable Envelope envelope) {
                return binding.read(bytes, from, to);
            }
        };
    }

    /** Appends a value to each column, and returns how many fields were skipped. */
    int read(byte[] bytes, int from, int to) {
        for (Column column : scratch) {
            column.clear();
        }
        int unknown = reader.read(bytes, from, to);
        for (Copier copier : afterwards) {
            copier.copy(0);
        }
        return unknown + (target.countsSkipped ? skipped : 0);
    }

    private boolean sameLayout(Shape field, Shape column, String path) {
        if (column.required && !field.required) {
            return false;
        }
        if (field.type.isPrimitiveType() || field.type.typeId() != column.type.typeId()) {
            return field.type.equals(column.type) && !column.isSpelledUnlike(field);
        }
        int count = field.children.size();
        if (count != column.children.size()) {
            return false;
        }
        int[] places = field.type.isStructType() ? target.place(field, column, path) : null;
        for (int i = 0; i < count; i++) {
            Shape child = field.children.get(i);
            if ((places != null && places[i] != i)
                    || !sameLayout(child, column.children.get(i), Merger.join(path, child.name))) {
                return false;
            }
        }
        return true;
    }

    private Copier copier(Shape field, Column from, Shape column, Column to, String path) {
        Copier present = ofPresent(field, from, column, to, path);
        return row -> {
            if (!from.isNull(row)) {
                present.copy(row);
            } else if (column.required) {
                throw new BadRecordException("field '" + path + "' is null, and its column is not null");
            } else {
                to.appendNull();
            }
        };
    }

    private Copier ofPresent(Shape field, Column from, Shape column, Column to, String path) {
        if (field.type.isPrimitiveType() && column.type.isPrimitiveType()) {
            if (!column.isSpelledUnlike(field)) {
                return Copier.ofPrimitive(from, to, path);
            }
            return column.isJsonText
                    ? JsonTexts.quoting(from, to, path)
                    : JsonTexts.unquoting((BytesColumn) from, to, path);
        }
        if (field.type.typeId() != column.type.typeId()) {
            return row -> {
                throw new BadRecordException("field '" + path + "' is of type " + Schemas.describe(field.type)
                        + ", not " + Schemas.describe(column.type));
            };
        }
        if (to instanceof StructColumn struct) {
            return ofStruct(field, (StructColumn) from, column, struct, path);
        }
        RepeatedColumn source = (RepeatedColumn) from;
        RepeatedColumn into = (RepeatedColumn) to;
        Copier[] parts = new Copier[field.children.size()];
        for (int i = 0; i < parts.length; i++) {
            Shape child = field.children.get(i);
            String childPath = Merger.join(path, child.name);
            parts[i] = copier(
                    child,
                    source.children().get(i),
                    column.children.get(i),
                    into.children().get(i),
                    childPath);
        }
        return row -> {
            for (Copier part : parts) {
                for (int i = source.start(row); i < source.end(row); i++) {
                    part.copy(i);
                }
            }
            into.endRow();
        };
    }

    private Copier ofStruct(Shape field, StructColumn from, Shape column, StructColumn to, String path) {
        int[] places = target.place(field, column, path);
        List<Copier> copiers = absentFields(places, column, to, path);
        for (int i = 0; i < places.length; i++) {
            Shape child = field.children.get(i);
            int place = places[i];
            if (place == Merger.NONE) {
                skipped++;
            } else {
                String childPath = Merger.join(path, child.name);
                copiers.add(copier(
                        child,
                        from.fields().get(i),
                        column.children.get(place),
                        to.fields().get(place),
                        childPath));
            }
        }
        Copier[] parts = copiers.toArray(new Copier[0]);
        return row -> {
            for (Copier part : parts) {
                part.copy(row);
            }
            to.endRow();
        };
    }

    private List<Copier> absentFields(int[] places, Shape struct, StructColumn to, String path) {
        BitSet filled = new BitSet();
        for (int place : places) {
            if (place != Merger.NONE) {
                filled.set(place);
            }
        }
        List<Copier> fillers = new ArrayList<>();
        for (int i = filled.nextClearBit(0); i < struct.children.size(); i = filled.nextClearBit(i + 1)) {
            Shape column = struct.children.get(i);
            Column into = to.fields().get(i);
            Column value = column.defaultValue();
            if (value != null) {
                Copier copier = copier(Shape.of(value.type()), value, column, into, Merger.join(path, column.name));
                fillers.add(row -> copier.copy(0));
            } else if (column.required) {
                fillers.add(row -> {
                    throw new BadRecordException(
                            "field '" + Merger.join(path, column.name) + "' is missing, and its column is not null");
                });
            } else {
                fillers.add(row -> into.appendNull());
            }
        }
        return fillers;
    }
}
