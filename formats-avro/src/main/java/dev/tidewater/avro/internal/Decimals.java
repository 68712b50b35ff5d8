package dev.tidewater.avro.internal;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import dev.tidewater.value.Schemas;
import dev.tidewater.value.Words;
import java.math.BigInteger;
import org.apache.iceberg.types.Types;

/** Decimals of up to 38 digits, which are encoded as their unscaled value in big-endian two's complement. */
final class Decimals {
    private static final int WIDE = BytesColumn.WIDE_DECIMAL_BYTES;
    private static final int SIGN = Long.SIZE - 1;

    private final Types.DecimalType type;
    private final int fixedSize;
    private final long limitHigh;
    private final long limitLow;
    private final byte[] wide = new byte[WIDE];

    Decimals(Node node) {
        this.type = (Types.DecimalType) node.type();
        this.fixedSize = Readers.fixedSize(node.schema());
        BigInteger limit = BigInteger.TEN.pow(type.precision());
        this.limitHigh = limit.shiftRight(Long.SIZE).longValue();
        this.limitLow = limit.longValue();
    }

    Reader reader(Column column) {
        return in -> {
            int from = Readers.takeBytes(in, fixedSize);
            from = withoutPadding(in.bytes, from, in.at);
            if (from == in.at) {
                throw new Misfit("has no bytes, which is not a decimal");
            }
            long high = in.bytes[from] >> 7;
            long low = high;
            for (int i = from; i < in.at; i++) {
                high = high << Byte.SIZE | low >>> (Long.SIZE - Byte.SIZE);
                low = low << Byte.SIZE | (in.bytes[i] & 0xFF);
            }
            if (in.at - from > WIDE || !fits(high, low)) {
                throw new Misfit("has more digits than a " + Schemas.describe(type) + " holds");
            }
            if (column instanceof LongColumn narrow) {
                narrow.append(low);
            } else {
                ((BytesColumn) column).append(widened(high, low), 0, WIDE);
            }
        };
    }

    Writer writer(Column column) {
        if (column instanceof BytesColumn values) {
            return (row, out) -> write(values.bytes(), values.start(row), values.end(row), fixedSize, out);
        }
        return (row, out) -> {
            long value = ((LongColumn) column).get(row);
            write(widened(value >> SIGN, value), 0, WIDE, fixedSize, out);
        };
    }

    /** Writes an unscaled value as a fixed of this size, or with a size of -1 as bytes. */
    static void write(byte[] bytes, int from, int to, int fixedSize, Output out) {
        int start = withoutPadding(bytes, from, to);
        if (fixedSize < 0) {
            out.writeSized(bytes, start, to);
            return;
        }
        if (to - start > fixedSize) {
            throw new Misfit("has more digits than " + fixedSize + " bytes hold");
        }
        for (int i = to - start; i < fixedSize; i++) {
            out.writeFixed(bytes[start] >> 7, 1);
        }
        out.writeRaw(bytes, start, to);
    }

    /** Passes the first bytes that only repeat the sign. */
    private static int withoutPadding(byte[] bytes, int from, int to) {
        int start = from;
        while (to - start > 1 && bytes[start] == bytes[start + 1] >> 7) {
            start++;
        }
        return start;
    }

    private boolean fits(long high, long low) {
        long sizeLow = high < 0 ? -low : low;
        long sizeHigh = high < 0 ? ~high + (low == 0 ? 1 : 0) : high;
        return sizeHigh == limitHigh
                ? Long.compareUnsigned(sizeLow, limitLow) < 0
                : Long.compareUnsigned(sizeHigh, limitHigh) < 0;
    }

    private byte[] widened(long high, long low) {
        Words.set(wide, 0, Long.reverseBytes(high));
        Words.set(wide, Long.BYTES, Long.reverseBytes(low));
        return wide;
    }
}
