package dev.tidewater.internal.expression;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.value.Schemas;
import java.math.BigDecimal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Turns one value that is not null into a value of another type. */
@FunctionalInterface
public interface Conversion {
    /**
     * Appends the converted value to the output.
     *
     * @throws BadRecordException if the output's type does not hold it
     */
    void append(Column input, int row, Column output);

    /**
     * What {@code CAST} does to a value.
     *
     * @throws dev.tidewater.PipelineException if there is no such cast
     */
    static Conversion between(Type from, Type to) {
        return Casts.conversion(from, to);
    }

    /**
     * Appends a {@code Float}, {@code Double} or {@code BigDecimal} to a column of any numeric type.
     *
     * @throws dev.tidewater.PipelineException if that type does not hold it
     */
    static void appendNumber(Number number, Column output) {
        Constant value = number instanceof BigDecimal
                ? Constant.literal(number)
                : Constant.of(number instanceof Float ? Types.FloatType.get() : Types.DoubleType.get(), number);
        between(value.type(), output.type()).append(value.value(), 0, output);
    }

    static BadRecordException doesNotFit(Column input, int row, Column output) {
        return new BadRecordException(
                Spellings.quote(input, row) + " does not fit " + Schemas.describe(output.type()) + " exactly");
    }
}
