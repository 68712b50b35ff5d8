package dev.tidewater.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Eight bytes of text at a time. The first byte is a word's lowest. */
public final class Words {
    /** Multiplied by a byte, a word that has that byte eight times. */
    public static final long EACH_BYTE = 0x0101010101010101L;

    /** The high bit of each byte, which ASCII never sets. */
    public static final long HIGH_BITS = 0x8080808080808080L;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Words() {}

    /** Reads the word that starts at this index. */
    public static long get(byte[] bytes, int index) {
        return (long) LONGS.get(bytes, index);
    }

    /** Reads the word that starts at this index, with zeros in place of the bytes from the limit on. */
    public static long get(byte[] bytes, int index, int limit) {
        return index <= limit - Long.BYTES ? get(bytes, index) : tail(bytes, index, limit);
    }

    /** Writes the word that starts at this index. */
    public static void set(byte[] bytes, int index, long word) {
        LONGS.set(bytes, index, word);
    }

    /** Sets the high bit of the first byte that is the given ASCII character. Bytes after that one may be set too. */
    public static long firstEqual(long word, int character) {
        return firstBelow(word ^ character * EACH_BYTE, 1);
    }

    /** Sets the high bit of the first byte that is below an ASCII bound. Bytes after that one may be set too. */
    public static long firstBelow(long word, int bound) {
        return (word - bound * EACH_BYTE) & ~word & HIGH_BITS;
    }

    /** How many bytes come before the first that is not zero; eight if there is none. */
    public static int bytesBefore(long marks) {
        return Long.numberOfTrailingZeros(marks) >>> 3;
    }

    /** The same for two words in a row, up to sixteen. It has no branch, since short strings vary at random. */
    public static int bytesBefore(long firstMarks, long secondMarks) {
        int first = bytesBefore(firstMarks);
        return first + (bytesBefore(secondMarks) & -(first >>> 3));
    }

    private static long tail(byte[] bytes, int index, int limit) {
        if (index >= limit) {
            return 0;
        }
        if (limit >= Long.BYTES) {
            return get(bytes, limit - Long.BYTES) >>> (index + Long.BYTES - limit) * Byte.SIZE;
        }
        long word = 0;
        for (int i = limit - 1; i >= index; i--) {
            word = word << Byte.SIZE | (bytes[i] & 0xFF);
        }
        return word;
    }
}
