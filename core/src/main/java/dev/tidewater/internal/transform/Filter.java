package dev.tidewater.internal.transform;

import dev.tidewater.Transform;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.spi.Stage;
import java.util.Objects;
import org.apache.iceberg.Schema;

/** Keeps the rows for which a condition is true. */
public record Filter(String condition) implements Transform {
    public Filter {
        Objects.requireNonNull(condition, "condition");
    }

    @Override
    public Stage bind(Schema input) {
        Formula formula = Formula.condition(condition, input);
        Picker kept = new Picker();
        return new BoundStage(input, batch -> {
            // A null's slot holds false.
            kept.pickWhere(((BooleanColumn) formula.evaluate(batch)).values(), batch.size());
            return kept.from(batch);
        });
    }

    @Override
    public String toString() {
        return "filter " + condition;
    }
}
