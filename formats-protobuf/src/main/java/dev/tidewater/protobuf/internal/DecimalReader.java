package dev.tidewater.protobuf.internal;

import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.iceberg.types.Types;

/** Reads Confluent's Decimal exactly, into a decimal column or as text. */
final class DecimalReader implements ValueReader {
    /** The limit on a value's bytes and on its scale, past which arithmetic would be slow. */
    static final int MAX_SIZE = 1_000;

    private static final int UNSCALED = 0;
    private static final int SCALE = 2;

    private final MessageReader parts;
    private final Place place;
    private final Column column;
    private final int columnScale;
    /** Unscaled values of less than this size fit the column. It is zero for text. */
    private final long bound;

    DecimalReader(MessageReader parts, Place place, Column column) {
        this.parts = parts;
        this.place = place;
        this.column = column;
        if (column.type() instanceof Types.DecimalType type) {
            this.columnScale = type.scale();
            this.bound = BigInteger.TEN
                    .pow(Math.min(type.precision(), Column.MAX_LONG_DECIMAL_DIGITS))
                    .longValueExact();
        } else {
            this.columnScale = 0;
            this.bound = 0;
        }
    }

    @Override
    public void append(byte[] bytes, long range) {
        parts.scan(bytes, range);
        int from = Wire.from(parts.bits(UNSCALED));
        int to = Wire.to(parts.bits(UNSCALED));
        int scale = ScalarReader.int32(parts.bits(SCALE), place);
        if (scale == columnScale && to - from <= Long.BYTES) {
            long unscaled = from < to && bytes[from] < 0 ? -1 : 0;
            for (int at = from; at < to; at++) {
                unscaled = unscaled << Byte.SIZE | (bytes[at] & 0xFF);
            }
            if (unscaled > -bound && unscaled < bound) {
                Decimals.append(column, unscaled >> (Long.SIZE - 1), unscaled);
                return;
            }
        }
        if (to - from > MAX_SIZE || scale > MAX_SIZE || scale < -MAX_SIZE) {
            throw place.is("a decimal of " + (to - from) + " bytes with a scale of " + scale
                    + ", and the limit of each is " + MAX_SIZE);
        }
        BigDecimal value = new BigDecimal(from == to ? BigInteger.ZERO : new BigInteger(bytes, from, to - from), scale);
        try {
            JavaValues.append(column, bound == 0 ? value.toPlainString() : value);
        } catch (ArithmeticException e) {
            throw place.is(value + ", which does not fit a " + column.type());
        }
    }
}
