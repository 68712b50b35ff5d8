package dev.tidewater.protobuf.internal;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.MapColumn;
import dev.tidewater.column.StructColumn;
import org.jspecify.annotations.Nullable;

/** Builds the readers of one decoder: a tree that mirrors its columns. They share the count of unknown fields. */
final class Readers {
    int skippedFields;

    /** How deep within a JSON value the readers that are now being built lie. */
    int jsonDepth;

    /** Returns the reader of a field's values, or of its elements if it repeats. */
    ValueReader of(Field field, Place place, Column column) {
        if (field.isMap()) {
            return fields(
                    field.message(), place, ((MapColumn) column).children().toArray(new Column[0]));
        }
        Column values = field.label.repeats() ? ((ListColumn) column).elements() : column;
        if (field.kind == Kind.ENUM) {
            return new EnumReader(field.enumeration(), place, (BytesColumn) values);
        }
        return field.kind.isMessage()
                ? message(field.message(), place, values)
                : new ScalarReader(field.kind, place, values);
    }

    /** Returns a reader into a column for each field, as {@link ColumnTypes} lays them out. A null skips its field. */
    ValueReader fields(Message type, Place place, @Nullable Column[] columns) {
        MessageReader fields = new MessageReader(this, type, place, columns);
        if (type.fields.isEmpty() && columns[0] instanceof BooleanColumn present) {
            return (bytes, range) -> {
                fields.scan(bytes, range);
                present.append(true);
            };
        }
        return fields;
    }

    ValueReader struct(Message type, Place place, StructColumn struct) {
        ValueReader fields = fields(type, place, struct.fields().toArray(new Column[0]));
        return (bytes, range) -> {
            fields.append(bytes, range);
            struct.endRow();
        };
    }

    /** An error within a JSON value names the column, and not the messages that spell JSON. */
    Place placeOf(Field field, Place message) {
        return jsonDepth > 0 ? message : message.child(field.name);
    }

    private ValueReader message(Message type, Place place, Column column) {
        return switch (Shape.of(type)) {
            case STRUCT ->
                column instanceof StructColumn struct
                        ? struct(type, place, struct)
                        : new ScalarReader(Kind.BYTES, place, column);
            case WRAPPER -> fields(type, place, new Column[] {column});
            case TIMESTAMP -> new TimeReader(parts(type, place), place, column)::timestamp;
            case DURATION -> new TimeReader(parts(type, place), place, column)::duration;
            case DATE -> new TimeReader(parts(type, place), place, column)::date;
            case TIME -> new TimeReader(parts(type, place), place, column)::time;
            case DECIMAL -> new DecimalReader(parts(type, place), place, column);
            case JSON -> new JsonTextReader(this, type, place, (BytesColumn) column);
        };
    }

    private MessageReader parts(Message type, Place place) {
        return new MessageReader(this, type, place, new Column[type.fields.size()]);
    }
}
