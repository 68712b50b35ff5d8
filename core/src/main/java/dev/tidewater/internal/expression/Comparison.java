package dev.tidewater.internal.expression;

import dev.tidewater.PipelineException;
import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.Column;

/** {@code = <> < <= > >=} and IS DISTINCT FROM. */
final class Comparison extends Predicate {
    private final Expression left;
    private final Expression right;
    private final Ordering ordering;
    private final boolean nullIsValue;
    // The answer where the left is less, equal and greater.
    private final boolean[] answers;
    private byte[] signs = {};

    private Comparison(String operator, Expression left, Expression right, int tie) {
        Ordering found = Ordering.of(left.type(), right.type());
        if (found == null) {
            throw new PipelineException(left.describe() + " cannot be compared with " + right.describe());
        }
        this.left = left;
        this.right = right;
        this.ordering = found;
        this.nullIsValue = operator.equals("IS DISTINCT FROM");
        this.answers = new boolean[] {holds(operator, -1), holds(operator, tie), holds(operator, 1)};
    }

    static Comparison of(String operator, Expression left, Expression right) {
        Coercion.Fitted fittedRight = Coercion.fit(right, left);
        Coercion.Fitted fittedLeft = Coercion.fit(left, fittedRight.expression());
        return new Comparison(
                operator, fittedLeft.expression(), fittedRight.expression(), fittedRight.error() - fittedLeft.error());
    }

    @Override
    void test(Rows rows, BooleanColumn output) {
        Column a = left.evaluate(rows);
        Column b = right.evaluate(rows);
        int size = rows.size();
        if (signs.length < size) {
            signs = new byte[size];
        }
        ordering.compare(a, b, signs);
        boolean hasNulls = a.nullCount() > 0 || b.nullCount() > 0;
        for (int row = 0; row < size; row++) {
            if (!hasNulls || !(a.isNull(row) || b.isNull(row))) {
                output.append(answers[signs[row] + 1]);
            } else if (nullIsValue) {
                output.append(a.isNull(row) != b.isNull(row));
            } else {
                output.appendNull();
            }
        }
    }

    private static boolean holds(String operator, int sign) {
        return switch (operator) {
            case "=" -> sign == 0;
            case "<" -> sign < 0;
            case "<=" -> sign <= 0;
            case ">" -> sign > 0;
            case ">=" -> sign >= 0;
            default -> sign != 0;
        };
    }
}
