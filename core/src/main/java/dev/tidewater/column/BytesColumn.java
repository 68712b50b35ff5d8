package dev.tidewater.column;

import dev.tidewater.value.Words;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.apache.iceberg.types.Type;

/**
 * A column of {@code string} (valid UTF-8), {@code binary}, {@code fixed}, {@code uuid} (16 bytes, big-endian), or of
 * unscaled decimals of over 18 digits (16 bytes, big-endian two's complement).
 */
public final class BytesColumn extends OffsetColumn {
    /** The width of a decimal of over 18 digits. */
    public static final int WIDE_DECIMAL_BYTES = 16;

    /** {@link #bytes()} has this much room past the last value, so that any value can be read or copied by words. */
    public static final int SLACK = 16;

    private byte[] bytes = new byte[INITIAL_CAPACITY + SLACK];

    BytesColumn(Type type) {
        super(type);
    }

    /** All values, back to back; {@link #offsets()} says where each lies. */
    public byte[] bytes() {
        return bytes;
    }

    /** Appends a copy of a value. */
    public void append(byte[] source, int offset, int length) {
        int start = nextStart();
        System.arraycopy(source, offset, reserve(length), start, length);
        appendOffset(start + length);
    }

    /** Where in {@link #bytes()} the next value begins. */
    public int nextStart() {
        return offsets[size];
    }

    /**
     * Makes room to write a value of up to this length in place, from {@link #nextStart()}, and returns the array to
     * write to. What was already written there is kept. {@link #endRow(int)} completes the value.
     */
    public byte[] reserve(int length) {
        return reserveAt(nextStart(), length);
    }

    /** As {@link #reserve}, for a part of the value that starts at this index of {@link #bytes()}. */
    public byte[] reserveAt(int at, int length) {
        long needed = (long) at + length + SLACK;
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, grownCapacity(bytes.length, needed, 1));
        }
        return bytes;
    }

    /** Writes a part of the value in place, at this index of {@link #bytes()}, and returns where the part ends. */
    public int writeAt(int at, byte[] source, int from, int to) {
        System.arraycopy(source, from, reserveAt(at, to - from), at, to - from);
        return at + to - from;
    }

    /** Appends the value that was written in place, up to this index of {@link #bytes()}, exclusive. */
    public void endRow(int end) {
        appendOffset(end);
    }

    /** Copies a value, and perhaps some bytes after it: both arrays must have {@link #SLACK}. */
    public static void copy(byte[] source, int start, byte[] target, int position, int length) {
        if (length <= SLACK) {
            Words.set(target, position, Words.get(source, start));
            Words.set(target, position + Long.BYTES, Words.get(source, start + Long.BYTES));
        } else {
            System.arraycopy(source, start, target, position, length);
        }
    }

    @Override
    public long dataBytes() {
        return nextStart() + (long) Integer.BYTES * size;
    }

    @Override
    void shrinkArrays() {
        super.shrinkArrays();
        bytes = Arrays.copyOf(bytes, nextStart() + INITIAL_CAPACITY + SLACK);
    }

    @Override
    long capacityBytes() {
        return bytes.length + (long) Integer.BYTES * offsets.length;
    }

    @Override
    void appendSlots(Column source, int[] rows, int from, int to) {
        BytesColumn input = (BytesColumn) source;
        int end = nextStart();
        byte[] output = reserveAt(end, appendEnds(input, rows, from, to));
        int i = from;
        while (i < to) {
            int start = input.start(rows[i]);
            // Neighbours are copied at once: filters and sorts leave many together.
            do {
                i++;
            } while (i < to && rows[i] == rows[i - 1] + 1);
            int length = input.end(rows[i - 1]) - start;
            copy(input.bytes, start, output, end, length);
            end += length;
        }
    }

    @Override
    void writeSlots(int rows, IntFunction<ByteBuffer> room) {
        writeEnds(rows, room);
        room.apply(offsets[rows]).put(bytes, 0, offsets[rows]);
    }

    @Override
    void readSlots(int rows, ByteBuffer in) {
        int start = nextStart();
        int length = readEnds(rows, in);
        in.get(reserveAt(start, length), start, length);
    }
}
