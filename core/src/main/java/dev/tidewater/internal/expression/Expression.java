package dev.tidewater.internal.expression;

import dev.tidewater.column.Column;
import dev.tidewater.value.Schemas;
import org.apache.iceberg.types.Type;

/** A typed node of an expression. It owns the column that it returns, and fills it again for each batch. */
abstract class Expression {
    private final Type type;

    Expression(Type type) {
        this.type = type;
    }

    final Type type() {
        return type;
    }

    /** Whether this is a bare NULL, which takes its type from where it stands. */
    final boolean isUntypedNull() {
        return type.typeId() == Type.TypeID.UNKNOWN;
    }

    /** Returns a column with a slot for every row of the batch. */
    abstract Column evaluate(Rows rows);

    /** How an error at bind speaks of this. */
    String describe() {
        return "a value of type " + Schemas.describe(type);
    }
}
