package dev.tidewater.protobuf.internal;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import dev.tidewater.column.IntColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.value.Utf8;

/** Reads numbers, strings and bytes. */
final class ScalarReader implements ValueReader {
    private final Kind kind;
    private final Place place;
    private final Column column;

    ScalarReader(Kind kind, Place place, Column column) {
        this.kind = kind;
        this.place = place;
        this.column = column;
    }

    /** Protobuf's own parsers drop the upper bits, which would change the number. */
    static int int32(long bits, Place place) {
        if (bits != (int) bits) {
            throw place.is(bits + ", which does not fit in 32 bits with a sign");
        }
        return (int) bits;
    }

    @Override
    public void append(byte[] bytes, long bits) {
        switch (kind) {
            case STRING -> appendString(bytes, Wire.from(bits), Wire.to(bits));
            case INT64, SFIXED64, FIXED32 -> ((LongColumn) column).append(bits);
            case SINT64 -> ((LongColumn) column).append(Wire.fromZigZag(bits));
            case INT32 -> ((IntColumn) column).append(int32(bits, place));
            case SINT32 -> ((IntColumn) column).append(int32(Wire.fromZigZag(bits), place));
            case SFIXED32 -> ((IntColumn) column).append((int) bits);
            case UINT32 -> appendUnsignedInt(bits);
            case UINT64, FIXED64 -> Decimals.append(column, 0, bits);
            case BOOL -> ((BooleanColumn) column).append(bits != 0);
            case DOUBLE -> ((DoubleColumn) column).append(Double.longBitsToDouble(bits));
            case FLOAT -> ((FloatColumn) column).append(Float.intBitsToFloat((int) bits));
            default -> ((BytesColumn) column).append(bytes, Wire.from(bits), Wire.to(bits) - Wire.from(bits));
        }
    }

    private void appendString(byte[] bytes, int from, int to) {
        if (Utf8.validUntil(bytes, from, to) != to) {
            throw place.is(Utf8.quote(bytes, from, to) + ", which is not valid UTF-8");
        }
        ((BytesColumn) column).append(bytes, from, to - from);
    }

    private void appendUnsignedInt(long bits) {
        if (bits >>> Integer.SIZE != 0) {
            throw place.is(Long.toUnsignedString(bits) + ", which does not fit in 32 bits");
        }
        ((LongColumn) column).append(bits);
    }
}
