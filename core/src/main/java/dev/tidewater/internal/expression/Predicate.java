package dev.tidewater.internal.expression;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.Column;
import org.apache.iceberg.types.Types;

/** An expression whose value is true, false or null. */
abstract class Predicate extends Expression {
    private final BooleanColumn result = (BooleanColumn) Column.of(Types.BooleanType.get());

    Predicate() {
        super(Types.BooleanType.get());
    }

    /** Appends an answer for each row. */
    abstract void test(Rows rows, BooleanColumn output);

    @Override
    final Column evaluate(Rows rows) {
        result.clear();
        test(rows, result);
        return result;
    }
}
