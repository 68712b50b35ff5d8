package dev.tidewater.avro.internal;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.value.Words;
import org.apache.iceberg.types.Types;

/** A column of messages, and the place in the one that is being written. */
final class Output {
    private static final int MAX_VARINT_BYTES = 10;

    final BytesColumn messages = (BytesColumn) Column.of(Types.BinaryType.get());

    private int at;

    void clear() {
        messages.clear();
        at = 0;
    }

    void endMessage() {
        messages.endRow(at);
    }

    /** Removes the number that the unfinished message starts with. */
    void dropFirstNumber() {
        int rest = messages.nextStart();
        while (messages.bytes()[rest] < 0) {
            rest++;
        }
        at = messages.writeAt(messages.nextStart(), messages.bytes(), rest + 1, at);
    }

    void writeLong(long value) {
        byte[] bytes = messages.reserveAt(at, MAX_VARINT_BYTES);
        long zigzag = value << 1 ^ value >> (Long.SIZE - 1);
        for (; zigzag >>> 7 != 0; zigzag >>>= 7) {
            bytes[at++] = (byte) (zigzag | 0x80);
        }
        bytes[at++] = (byte) zigzag;
    }

    /** Writes up to eight bytes, lowest first. */
    void writeFixed(long bits, int length) {
        Words.set(messages.reserveAt(at, Long.BYTES), at, bits);
        at += length;
    }

    void writeRaw(byte[] bytes, int from, int to) {
        at = messages.writeAt(at, bytes, from, to);
    }

    void writeSized(byte[] bytes, int from, int to) {
        writeLong(to - from);
        writeRaw(bytes, from, to);
    }
}
