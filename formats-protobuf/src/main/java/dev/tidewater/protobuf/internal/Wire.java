package dev.tidewater.protobuf.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.value.Words;

/**
 * Reads tags and values. Every value is a {@code long}: a number's bits, or the range in which bytes lie. After each
 * call, {@link #end} says where the next thing starts.
 */
final class Wire {
    static final int VARINT = 0;
    static final int FIXED64 = 1;
    static final int DELIMITED = 2;
    static final int GROUP_START = 3;
    static final int GROUP_END = 4;
    static final int FIXED32 = 5;

    /** How deep messages may lie where the schema sets no bound. It is protobuf-java's limit too. */
    static final int MAX_DEPTH = 100;

    private static final int TYPE_BITS = 3;
    private static final String[] TYPE_NAMES = {
        "a varint", "8 bytes", "a run of bytes", "a group", "a group's end", "4 bytes", "wire type 6", "wire type 7"
    };

    int end;

    private final Object subject;

    /** Takes what is being read, for errors: {@code field 'a'}. */
    Wire(Object subject) {
        this.subject = subject;
    }

    static int tagOf(int number, int type) {
        return number << TYPE_BITS | type;
    }

    static int numberOf(int tag) {
        return tag >>> TYPE_BITS;
    }

    static int typeOf(int tag) {
        return tag & ((1 << TYPE_BITS) - 1);
    }

    static String describe(int type) {
        return TYPE_NAMES[type];
    }

    static long range(int from, int to) {
        return (long) from << Integer.SIZE | to;
    }

    static int from(long range) {
        return (int) (range >>> Integer.SIZE);
    }

    static int to(long range) {
        return (int) range;
    }

    static long toZigZag(long value) {
        return value << 1 ^ value >> (Long.SIZE - 1);
    }

    static long fromZigZag(long bits) {
        return bits >>> 1 ^ -(bits & 1);
    }

    int tag(byte[] bytes, int at, int limit) {
        long tag = varint(bytes, at, limit);
        if (tag >>> TYPE_BITS == 0 || tag >>> Integer.SIZE != 0) {
            throw malformed("a field has the number " + (tag >>> TYPE_BITS));
        }
        return (int) tag;
    }

    long value(int tag, byte[] bytes, int at, int limit) {
        return switch (typeOf(tag)) {
            case VARINT -> varint(bytes, at, limit);
            case DELIMITED -> delimited(bytes, at, limit);
            case FIXED64 -> fixed(bytes, at, limit, Long.BYTES);
            case FIXED32 -> fixed(bytes, at, limit, Integer.BYTES) & 0xFFFF_FFFFL;
            case GROUP_START -> group(tag, bytes, at, limit, 1);
            default -> throw malformed("field " + numberOf(tag) + " is " + describe(typeOf(tag)));
        };
    }

    long varint(byte[] bytes, int at, int limit) {
        if (at < limit && bytes[at] >= 0) {
            end = at + 1;
            return bytes[at];
        }
        return longVarint(bytes, at, limit);
    }

    /** Checks that these bytes are whole fields. */
    void checkFields(byte[] bytes, long range) {
        int limit = to(range);
        for (int at = from(range); at < limit; at = end) {
            int tag = tag(bytes, at, limit);
            value(tag, bytes, end, limit);
        }
    }

    /** Takes up to eight bytes at once, and closes the gaps between their groups of seven bits in three steps. */
    private long longVarint(byte[] bytes, int at, int limit) {
        if (at <= bytes.length - Long.BYTES) {
            long word = Words.get(bytes, at);
            long last = ~word & Words.HIGH_BITS;
            int next = at + Words.bytesBefore(last) + 1;
            if (last != 0 && next <= limit) {
                end = next;
                word &= (last ^ (last - 1)) & ~Words.HIGH_BITS;
                word = (word & 0x007F_007F_007F_007FL) | (word & 0x7F00_7F00_7F00_7F00L) >>> 1;
                word = (word & 0x0000_3FFF_0000_3FFFL) | (word & 0x3FFF_0000_3FFF_0000L) >>> 2;
                return (word & 0x0FFF_FFFFL) | (word & 0x0FFF_FFFF_0000_0000L) >>> 4;
            }
        }
        return varintByBytes(bytes, at, limit);
    }

    private long varintByBytes(byte[] bytes, int from, int limit) {
        long value = 0;
        int shift = 0;
        for (int at = from; at < limit; at++) {
            byte next = bytes[at];
            if (shift == Long.SIZE - 1 && (next & ~1) != 0) {
                throw malformed("a number has more than 64 bits");
            }
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                end = at + 1;
                return value;
            }
            shift += 7;
        }
        throw malformed("it is cut off");
    }

    private long delimited(byte[] bytes, int at, int limit) {
        long length = varint(bytes, at, limit);
        int from = end;
        if (length < 0 || length > limit - from) {
            throw tooLong(length, limit - from);
        }
        end = from + (int) length;
        return range(from, end);
    }

    private long fixed(byte[] bytes, int at, int limit, int width) {
        if (limit - at < width) {
            throw malformed("it is cut off");
        }
        end = at + width;
        return Words.get(bytes, at, limit);
    }

    private long group(int start, byte[] bytes, int from, int limit, int depth) {
        if (depth > MAX_DEPTH) {
            throw malformed("groups are nested more than " + MAX_DEPTH + " deep");
        }
        for (int at = from; ; at = end) {
            int tag = tag(bytes, at, limit);
            if (tag == tagOf(numberOf(start), GROUP_END)) {
                return range(from, at);
            } else if (typeOf(tag) == GROUP_START) {
                group(tag, bytes, end, limit, depth + 1);
            } else {
                value(tag, bytes, end, limit);
            }
        }
    }

    private BadRecordException tooLong(long length, int left) {
        return malformed("it is cut off, with " + left + " bytes left of a value of " + Long.toUnsignedString(length));
    }

    private BadRecordException malformed(String reason) {
        return new BadRecordException(subject + " is not valid Protobuf: " + reason);
    }
}
