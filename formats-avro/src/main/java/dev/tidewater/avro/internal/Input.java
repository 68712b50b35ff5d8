package dev.tidewater.avro.internal;

import dev.tidewater.value.Words;
import java.util.List;
import org.apache.avro.Schema;

/** A place in one message. Every length and count is checked against what is left before anything is done with it. */
final class Input {
    private static final int MAX_DEPTH = 1000;
    // Nulls and empty records take no bytes, so the message's size does not bound their number.
    private static final int MAX_EMPTY_ITEMS = 10_000;
    // A record of nulls takes time to skip and no bytes. The columns bound the values that are read.
    private static final long MAX_SKIPPED_FIELDS = 1 << 26;
    private static final int LAST_SHIFT = 63;
    private static final int MAX_INT_BYTES = 5;

    byte[] bytes = {};
    int at;
    int end;

    private long itemsLeft;
    private long skippedFields;

    void open(byte[] message, int from, int to) {
        bytes = message;
        at = from;
        end = to;
        itemsLeft = (long) to - from + MAX_EMPTY_ITEMS;
        skippedFields = 0;
    }

    long readLong() {
        // Up to eight bytes at once, with no branch on their number. Past the end are zeros, which end a number.
        long word = Words.get(bytes, at, end);
        long ends = ~word & Words.HIGH_BITS;
        if (ends == 0) {
            return readLongest();
        }
        take(Words.bytesBefore(ends) + 1);
        long bits = word & (ends ^ (ends - 1));
        bits = (bits & 0x007F007F007F007FL) | (bits & 0x7F007F007F007F00L) >>> 1;
        bits = (bits & 0x00003FFF00003FFFL) | (bits & 0x3FFF00003FFF0000L) >>> 2;
        bits = (bits & 0x000000000FFFFFFFL) | (bits & 0x0FFFFFFF00000000L) >>> 4;
        return bits >>> 1 ^ -(bits & 1);
    }

    private long readLongest() {
        int next = at;
        long zigzag = 0;
        for (int shift = 0; next < end; shift += 7) {
            byte b = bytes[next++];
            if (shift == LAST_SHIFT && (b & ~1) != 0) {
                throw new Misfit("has a number of over 64 bits");
            }
            zigzag |= (b & 0x7FL) << shift;
            if (b >= 0) {
                at = next;
                return zigzag >>> 1 ^ -(zigzag & 1);
            }
        }
        throw cutShort();
    }

    int readInt() {
        int from = at;
        long value = readLong();
        if (value != (int) value || at - from > MAX_INT_BYTES) {
            throw new Misfit("is " + value + ", which is not an int");
        }
        return (int) value;
    }

    boolean readBoolean() {
        byte value = bytes[take(1)];
        if ((value & ~1) != 0) {
            throw new Misfit("is byte " + (value & 0xFF) + ", which is not a boolean");
        }
        return value == 1;
    }

    /** Reads up to eight bytes, lowest first. */
    long readFixed(int length) {
        int from = take(length);
        return Words.get(bytes, from, from + length);
    }

    /** Reads which of a union's branches or an enum's symbols is meant. */
    int readIndex(int count, String what) {
        int index = at < end && bytes[at] >= 0 ? (int) readSmall() : readInt();
        if (index < 0 || index >= count) {
            throw new Misfit("has " + what + " " + index + ", and its schema has " + count);
        }
        return index;
    }

    /** Passes a length and that many bytes, and returns where they start. */
    int takeSized() {
        long length = readSmall();
        if (length < 0 || length > end - at) {
            throw new Misfit("has a length of " + length + ", with " + (end - at) + " bytes left");
        }
        at += (int) length;
        return at - (int) length;
    }

    /** Passes this many bytes, and returns where they start. */
    int take(int length) {
        if (length > end - at) {
            throw cutShort();
        }
        at += length;
        return at - length;
    }

    /** Reads the blocks of an array or a map. */
    void readItems(Reader item) {
        for (long count = readSmall(); count != 0; count = readSmall()) {
            boolean sized = count < 0;
            long blockEnd = sized ? readLong() + at : 0;
            for (int left = allow(Math.abs(count)); left > 0; left--) {
                item.read(this);
            }
            if (sized && at != blockEnd) {
                throw new Misfit("has a block whose size is not that of its items");
            }
        }
    }

    /** Passes a value, checking only what decides where it ends. */
    void skip(Schema schema, int depth) {
        if (depth > MAX_DEPTH) {
            throw new Misfit("is nested over " + MAX_DEPTH + " deep");
        }
        switch (schema.getType()) {
            case NULL -> {}
            case BOOLEAN -> take(1);
            case INT, LONG, ENUM -> readLong();
            case FLOAT -> take(Float.BYTES);
            case DOUBLE -> take(Double.BYTES);
            case STRING, BYTES -> takeSized();
            case FIXED -> take(schema.getFixedSize());
            case UNION -> skip(schema.getTypes().get(readIndex(schema.getTypes().size(), "branch")), depth);
            case ARRAY -> skipItems(schema.getElementType(), false, depth + 1);
            case MAP -> skipItems(schema.getValueType(), true, depth + 1);
            case RECORD -> {
                List<Schema.Field> fields = schema.getFields();
                skippedFields += fields.size();
                if (skippedFields > MAX_SKIPPED_FIELDS) {
                    throw new Misfit("takes the message past " + MAX_SKIPPED_FIELDS + " skipped values");
                }
                for (int i = 0; i < fields.size(); i++) {
                    skip(fields.get(i).schema(), depth + 1);
                }
            }
        }
    }

    private void skipItems(Schema item, boolean keyed, int depth) {
        for (long count = readSmall(); count != 0; count = readSmall()) {
            if (count < 0) {
                readLong();
            }
            for (int left = allow(Math.abs(count)); left > 0; left--) {
                if (keyed) {
                    takeSized();
                }
                skip(item, depth);
            }
        }
    }

    /** As {@link #readLong}, for numbers that are nearly always one byte. */
    private long readSmall() {
        if (at < end && bytes[at] >= 0) {
            long zigzag = bytes[at++];
            return zigzag >>> 1 ^ -(zigzag & 1);
        }
        return readLong();
    }

    private int allow(long count) {
        if (count < 0 || count > itemsLeft) {
            throw new Misfit("has " + Long.toUnsignedString(count) + " items, with " + (end - at) + " bytes left");
        }
        itemsLeft -= count;
        return (int) count;
    }

    private static Misfit cutShort() {
        return new Misfit("is cut short");
    }
}
