package dev.tidewater.parquet.internal;

import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing byte array that hot loops write to directly, and little-endian access to any byte array. */
final class Bytes extends OutputStream {
    /** The room kept past what was reserved, so that values can be read and written by whole words. */
    static final int SLACK = 16;

    private static final int MAX_CAPACITY = Integer.MAX_VALUE - 16;
    private static final byte[] EMPTY = {};
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    byte[] array = EMPTY;
    int size;

    static int intAt(byte[] bytes, int index) {
        return (int) INT.get(bytes, index);
    }

    static long longAt(byte[] bytes, int index) {
        return (long) LONG.get(bytes, index);
    }

    static void putInt(byte[] bytes, int index, int value) {
        INT.set(bytes, index, value);
    }

    static void putLong(byte[] bytes, int index, long value) {
        LONG.set(bytes, index, value);
    }

    /** The low bytes of a number, little-endian. */
    static byte[] of(long value, int width) {
        byte[] bytes = new byte[width];
        for (int i = 0; i < width; i++) {
            bytes[i] = (byte) (value >>> (Byte.SIZE * i));
        }
        return bytes;
    }

    /** Makes room for this many bytes past {@link #size}, and returns the array. */
    byte[] reserve(long more) {
        long needed = size + more + SLACK;
        if (needed > array.length) {
            grow(needed);
        }
        return array;
    }

    private void grow(long needed) {
        if (needed > MAX_CAPACITY) {
            throw new IllegalArgumentException("A Parquet page cannot hold " + needed + " bytes");
        }
        array = Arrays.copyOf(array, (int) Math.min(MAX_CAPACITY, Math.max(needed, array.length * 3L / 2)));
    }

    /** Empties the buffer, and lets go of an array that a huge value has stretched past this capacity. */
    void reset(long maxCapacity) {
        size = 0;
        if (array.length > maxCapacity) {
            array = EMPTY;
        }
    }

    @Override
    public void write(int value) {
        reserve(1)[size++] = (byte) value;
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        System.arraycopy(source, offset, reserve(length), size, length);
        size += length;
    }

    void writeInt(int value) {
        putInt(reserve(Integer.BYTES), size, value);
        size += Integer.BYTES;
    }
}
