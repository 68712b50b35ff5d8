package dev.tidewater.internal.expression;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.value.Schemas;

/** Turns one value that is not null into a value of another type. */
@FunctionalInterface
interface Conversion {
    /**
     * Appends the converted value to the output.
     *
     * @throws BadRecordException if the output's type does not hold it
     */
    void append(Column input, int row, Column output);

    static BadRecordException doesNotFit(Column input, int row, Column output) {
        return new BadRecordException(
                Spellings.quote(input, row) + " does not fit " + Schemas.describe(output.type()) + " exactly");
    }
}
