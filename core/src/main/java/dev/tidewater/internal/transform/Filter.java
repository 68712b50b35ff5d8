package dev.tidewater.internal.transform;

import dev.tidewater.Transform;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.internal.expression.Formula;
import dev.tidewater.spi.Stage;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Schema;

/** Keeps the rows for which a condition is true. */
public record Filter(String condition) implements Transform {
    public Filter {
        Objects.requireNonNull(condition, "condition");
    }

    @Override
    public Stage bind(Schema input) {
        return new Filtering(input, Formula.condition(condition, input));
    }

    @Override
    public String toString() {
        return "filter " + condition;
    }

    private static final class Filtering implements Stage {
        private final Schema schema;
        private final Formula condition;
        private final List<Column> columns;
        private final LongColumn offsets = new LongColumn();
        private int[] kept = {};

        Filtering(Schema schema, Formula condition) {
            this.schema = schema;
            this.condition = condition;
            this.columns = Columns.of(schema.asStruct());
        }

        @Override
        public Schema schema() {
            return schema;
        }

        @Override
        public Batch apply(Batch input) {
            int size = input.size();
            if (kept.length < size) {
                kept = new int[size];
            }
            // A null's slot holds false.
            boolean[] passes = ((BooleanColumn) condition.evaluate(input)).values();
            int count = 0;
            for (int row = 0; row < size; row++) {
                kept[count] = row;
                count += passes[row] ? 1 : 0;
            }
            if (count == size) {
                return input;
            }
            Columns.truncate(columns, 0);
            Columns.appendRows(columns, input.columns(), kept, 0, count);
            offsets.clear();
            offsets.appendRows(input.offsets(), kept, 0, count);
            return new Batch(schema, columns, input.split(), offsets);
        }
    }
}
