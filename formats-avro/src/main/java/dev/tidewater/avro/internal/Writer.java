package dev.tidewater.avro.internal;

/** Encodes one row of the column that it was made for. */
@FunctionalInterface
interface Writer {
    void write(int row, Output out);
}
