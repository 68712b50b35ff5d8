package dev.tidewater.iceberg.internal.write;

import dev.tidewater.column.Column;

/** Appends one row of a column to a column of another type. */
interface Conversion {
    /** For columns that hold their values in the same way. */
    Conversion NONE = new Conversion() {
        @Override
        public void appendValue(Column source, int row, Column target) {
            target.appendRows(source, new int[] {row}, 0, 1);
        }
    };

    /**
     * Converts a row that is not null.
     *
     * @throws ArithmeticException with a reason that names the field, if the target's type cannot hold the value
     */
    void appendValue(Column source, int row, Column target);

    default void append(Column source, int row, Column target) {
        if (source.isNull(row)) {
            target.appendNull();
        } else {
            appendValue(source, row, target);
        }
    }
}
