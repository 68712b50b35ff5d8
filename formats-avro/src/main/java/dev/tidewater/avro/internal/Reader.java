package dev.tidewater.avro.internal;

/** Decodes one value into the column that it was made for. */
@FunctionalInterface
interface Reader {
    void read(Input in);
}
