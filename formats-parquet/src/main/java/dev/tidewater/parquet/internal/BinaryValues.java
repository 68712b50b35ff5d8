package dev.tidewater.parquet.internal;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;

/** Strings and binaries, each after its four-byte length. */
final class BinaryValues extends Values {
    BinaryValues(Leaf leaf) {
        super(leaf);
    }

    @Override
    long bytesFor(Column column, int from, int to) {
        int[] offsets = ((BytesColumn) column).offsets();
        return (long) Integer.BYTES * (to - from) + offsets[to] - offsets[from];
    }

    @Override
    void append(Column column, int from, int to) {
        byte[] bytes = ((BytesColumn) column).bytes();
        int[] offsets = ((BytesColumn) column).offsets();
        boolean[] nulls = nullsOf(column);
        byte[] out = plain.reserve(bytesFor(column, from, to));
        int position = plain.size;
        int appended = 0;
        for (int row = from; row < to; row++) {
            int start = offsets[row];
            int length = offsets[row + 1] - start;
            Bytes.putInt(out, position, length);
            BytesColumn.copy(bytes, start, out, position + Integer.BYTES, length);
            // A null's run is empty, and the next value overwrites its length.
            int present = nulls != null && nulls[row] ? 0 : 1;
            position += present * Integer.BYTES + length;
            appended += present;
        }
        plain.size = position;
        count += appended;
    }

    @Override
    void summarize(Summary page) {
        byte[] bytes = plain.array;
        BinaryBounds bounds = new BinaryBounds(bytes, START, 0);
        for (int position = START; position < plain.size; position += Integer.BYTES + Bytes.intAt(bytes, position)) {
            bounds.include(position);
        }
        bounds.copyTo(page);
    }

    @Override
    Dictionary newDictionary() {
        return new BinaryDictionary();
    }
}
