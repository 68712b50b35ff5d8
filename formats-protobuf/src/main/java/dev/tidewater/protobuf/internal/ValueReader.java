package dev.tidewater.protobuf.internal;

/** Appends the values of one field to its column. */
@FunctionalInterface
interface ValueReader {
    /** Takes a value as {@link Wire#value} returns it. */
    void append(byte[] bytes, long bits);
}
