package dev.tidewater.internal.transform;

import dev.tidewater.BadRecordException;
import dev.tidewater.Condition;
import dev.tidewater.Transform;
import dev.tidewater.column.Batch;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.internal.row.Readers;
import dev.tidewater.spi.Stage;
import java.util.Objects;
import java.util.function.Consumer;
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
        return new UserFaults.RowStage() {
            @Override
            public Schema schema() {
                return input;
            }

            @Override
            public Batch applyRejecting(Batch batch, Consumer<BadRecordException> rejects) {
                kept.clear();
                UserFaults.forEachRow("filter", batch, rejects, row -> {
                    if (condition.test(type.cast(reader.read(batch.columns(), row)))) {
                        kept.pick(row);
                    }
                    readers.expireViews();
                });
                return kept.from(batch);
            }
        };
    }

    @Override
    public String toString() {
        return "filter with a lambda on " + type.getSimpleName();
    }
}
