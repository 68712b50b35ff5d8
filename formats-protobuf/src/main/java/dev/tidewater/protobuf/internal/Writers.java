package dev.tidewater.protobuf.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.value.Utf8;
import java.util.HashSet;
import java.util.Set;

/** Builds the writers of one encoder, for columns of the types that {@link ColumnTypes} gives. */
final class Writers {
    final Output out = new Output();
    final boolean nullsAsDefaults;

    private final Set<Message> enclosing = new HashSet<>();

    Writers(boolean nullsAsDefaults) {
        this.nullsAsDefaults = nullsAsDefaults;
    }

    MessageWriter struct(Message type, Place place) {
        enclosing.add(type);
        MessageWriter writer = new MessageWriter(this, type, place);
        enclosing.remove(type);
        return writer;
    }

    /** Returns the writer of a field's values, or of its elements if it repeats. */
    Writer of(Field field, Place place) {
        return switch (field.kind) {
            case BOOL -> (column, row) -> out.varint(((BooleanColumn) column).get(row) ? 1 : 0);
            case INT32 -> (column, row) -> out.varint(((IntColumn) column).get(row));
            case SINT32 -> (column, row) -> out.varint(Wire.toZigZag(((IntColumn) column).get(row)));
            case SFIXED32 -> (column, row) -> out.fixed(((IntColumn) column).get(row), Integer.BYTES);
            case INT64 -> (column, row) -> out.varint(((LongColumn) column).get(row));
            case SINT64 -> (column, row) -> out.varint(Wire.toZigZag(((LongColumn) column).get(row)));
            case SFIXED64 -> (column, row) -> out.fixed(((LongColumn) column).get(row), Long.BYTES);
            case UINT32 -> (column, row) -> out.varint(unsignedInt(column, row, place));
            case FIXED32 -> (column, row) -> out.fixed(unsignedInt(column, row, place), Integer.BYTES);
            case UINT64 -> (column, row) -> out.varint(unsignedLong(column, row, place));
            case FIXED64 -> (column, row) -> out.fixed(unsignedLong(column, row, place), Long.BYTES);
            case FLOAT ->
                (column, row) -> out.fixed(Float.floatToRawIntBits(((FloatColumn) column).get(row)), Float.BYTES);
            case DOUBLE ->
                (column, row) -> out.fixed(Double.doubleToRawLongBits(((DoubleColumn) column).get(row)), Double.BYTES);
            case STRING, BYTES -> this::copy;
            case ENUM -> (column, row) -> out.varint(numberOf(field.enumeration(), (BytesColumn) column, row, place));
            case MESSAGE, GROUP -> message(field.message(), place);
        };
    }

    private Writer message(Message type, Place place) {
        return switch (Shape.of(type)) {
            case STRUCT -> enclosing.contains(type) ? serialized(place) : fieldsOf(struct(type, place));
            case WRAPPER -> new FieldWriter(this, type.fields.get(0), place, false)::write;
            case TIMESTAMP -> new KnownTypeWriter(out, place)::timestamp;
            case DURATION -> new KnownTypeWriter(out, place)::duration;
            case DATE -> new KnownTypeWriter(out, place)::date;
            case TIME -> new KnownTypeWriter(out, place)::time;
            case DECIMAL -> new KnownTypeWriter(out, place)::decimal;
            case JSON -> new JsonTextWriter(out, type, place);
        };
    }

    private static Writer fieldsOf(MessageWriter message) {
        return (column, row) -> message.write(((StructColumn) column).fields(), row);
    }

    private Writer serialized(Place place) {
        Wire wire = new Wire(place);
        return (column, row) -> {
            BytesColumn values = (BytesColumn) column;
            wire.checkFields(values.bytes(), Wire.range(values.start(row), values.end(row)));
            copy(column, row);
        };
    }

    private void copy(Column column, int row) {
        BytesColumn values = (BytesColumn) column;
        out.bytes(values.bytes(), values.start(row), values.end(row));
    }

    private static long unsignedInt(Column column, int row, Place place) {
        long value = ((LongColumn) column).get(row);
        if (value >>> Integer.SIZE != 0) {
            throw place.is(value + ", which is not an unsigned number of 32 bits");
        }
        return value;
    }

    private static long unsignedLong(Column column, int row, Place place) {
        if (Decimals.high((BytesColumn) column, row) != 0) {
            throw place.is(JavaValues.get(column, row) + ", which is not an unsigned number of 64 bits");
        }
        return Decimals.low((BytesColumn) column, row);
    }

    private static int numberOf(EnumType type, BytesColumn names, int row, Place place) {
        int from = names.start(row);
        try {
            return type.numberOf(new String(names.bytes(), from, names.end(row) - from, UTF_8));
        } catch (NumberFormatException e) {
            throw place.is(Utf8.quote(names.bytes(), from, names.end(row))
                    + ", which is neither a number nor a name of " + type.name());
        }
    }
}
