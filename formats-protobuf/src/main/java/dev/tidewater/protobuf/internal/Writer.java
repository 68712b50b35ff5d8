package dev.tidewater.protobuf.internal;

import dev.tidewater.column.Column;

/** Writes values of one field from their column. */
@FunctionalInterface
interface Writer {
    /** Writes a value that is not null, without its tag or its length. */
    void write(Column column, int row);
}
