package dev.tidewater.internal.expression;

import dev.tidewater.column.Column;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An operand that is used several times, as in BETWEEN, and computed once. */
final class Shared extends Expression {
    private final Expression operand;
    private @Nullable Column current;

    private Shared(Expression operand) {
        super(operand.type());
        this.operand = operand;
    }

    /** Builds an expression that may use the operand in any number of places. */
    static Expression using(Expression operand, UnaryOperator<Expression> builder) {
        if (operand instanceof Constant || operand instanceof ColumnRef) {
            return builder.apply(operand);
        }
        Shared shared = new Shared(operand);
        Expression body = builder.apply(shared);
        if (body instanceof Constant) {
            return body;
        }
        return new Expression(body.type()) {
            @Override
            Column evaluate(Rows rows) {
                shared.current = operand.evaluate(rows);
                return body.evaluate(rows);
            }
        };
    }

    @Override
    Column evaluate(Rows rows) {
        return Objects.requireNonNull(current);
    }

    @Override
    String describe() {
        return operand.describe();
    }
}
