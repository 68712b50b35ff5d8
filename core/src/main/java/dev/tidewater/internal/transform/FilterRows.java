package dev.tidewater.internal.transform;

import dev.tidewater.Condition;
import dev.tidewater.Transform;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.internal.row.Readers;
import dev.tidewater.spi.Stage;
import java.util.Objects;
import org.apache.iceberg.Schema;

/** Keeps, with all their columns, the rows that pass a user's test. It sees a row or a record. */
public record FilterRows<T>(Class<T> type, Condition<T> condition) implements Transform {
    public FilterRows {
        Objects.requireNonNull(condition, "condition");
    }

    @Override
    public Stage bind(Schema input) {
        Readers readers = new Readers();
        Readers.RowReader reader = Formula.quoting(toString(), () -> readers.ofRow(type, input.asStruct()));
        Picker kept = new Picker();
        return new BoundStage(input, batch -> {
            kept.clear();
            UserFaults.forEachRow("filter", batch, row -> {
                if (condition.test(type.cast(reader.read(batch.columns(), row)))) {
                    kept.pick(row);
                }
                readers.expireViews();
            });
            return kept.from(batch);
        });
    }

    @Override
    public String toString() {
        return "filter with a lambda on " + type.getSimpleName();
    }
}
