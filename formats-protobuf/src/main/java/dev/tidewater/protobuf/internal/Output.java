package dev.tidewater.protobuf.internal;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.value.Words;
import org.apache.iceberg.types.Types;

/** Writes the wire format into a column of messages. */
final class Output {
    private static final int MAX_VARINT_BYTES = 10;

    final BytesColumn messages = (BytesColumn) Column.of(Types.BinaryType.get());
    int at;

    void tag(int number, int wireType) {
        varint(Integer.toUnsignedLong(Wire.tagOf(number, wireType)));
    }

    void varint(long value) {
        byte[] bytes = messages.reserveAt(at, MAX_VARINT_BYTES);
        long rest = value;
        while (rest >>> 7 != 0) {
            bytes[at++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[at++] = (byte) rest;
    }

    /** Writes a whole field, unless it is zero. */
    void number(int field, long value) {
        if (value != 0) {
            tag(field, Wire.VARINT);
            varint(value);
        }
    }

    void fixed(long bits, int width) {
        Words.set(messages.reserveAt(at, Long.BYTES), at, bits);
        at += width;
    }

    void bytes(byte[] bytes, int from, int to) {
        at = messages.writeAt(at, bytes, from, to);
    }

    /** Starts a run of bytes, leaving room for the one byte that most lengths take, and returns where it starts. */
    int open(int field) {
        tag(field, Wire.DELIMITED);
        varint(0);
        return at;
    }

    /** Ends the run that started there. */
    void close(int start) {
        int length = at - start;
        int more = (Integer.SIZE - 1 - Integer.numberOfLeadingZeros(length | 1)) / 7;
        if (more > 0) {
            byte[] bytes = messages.reserveAt(at, more);
            System.arraycopy(bytes, start, bytes, start + more, length);
        }
        at = start - 1;
        varint(length);
        at += length;
    }

    /** Whether all that was written since then is zero bytes. */
    boolean isZeroSince(int start) {
        for (int i = start; i < at; i++) {
            if (messages.bytes()[i] != 0) {
                return false;
            }
        }
        return true;
    }
}
