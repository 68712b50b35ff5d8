package dev.tidewater.spi;

import dev.tidewater.column.Batch;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.internal.expression.Formula;
import java.util.OptionalInt;
import org.apache.iceberg.Schema;

/** A SQL condition that a sink demands of its rows, under the rules of {@link dev.tidewater.Flow#filter}. Not thread-safe. */
public final class RowCheck {
    private final Formula formula;

    private RowCheck(Formula formula) {
        this.formula = formula;
    }

    /**
     * Binds a condition to the schema of the batches to come.
     *
     * @throws dev.tidewater.PipelineException if it is not a valid condition over this schema
     */
    public static RowCheck of(String condition, Schema schema) {
        return new RowCheck(Formula.condition(condition, schema));
    }

    /** The first row for which the condition is false or null. */
    public OptionalInt firstMiss(Batch batch) {
        // A null's slot holds false.
        boolean[] matches = ((BooleanColumn) formula.evaluate(batch)).values();
        for (int row = 0; row < batch.size(); row++) {
            if (!matches[row]) {
                return OptionalInt.of(row);
            }
        }
        return OptionalInt.empty();
    }
}
