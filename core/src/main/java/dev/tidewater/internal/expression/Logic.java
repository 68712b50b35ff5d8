package dev.tidewater.internal.expression;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.Column;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.types.Types;

/** SQL's three-valued logic. */
final class Logic {
    private Logic() {}

    /** Checks that an expression is boolean. */
    static Expression condition(Expression operand) {
        return Coercion.require(operand, Types.BooleanType.get(), "a condition");
    }

    static Expression and(List<Expression> operands) {
        return new Junction(operands, false);
    }

    static Expression or(List<Expression> operands) {
        return new Junction(operands, true);
    }

    static Expression not(Expression operand) {
        return new RowFunction(
                Types.BooleanType.get(),
                List.of(condition(operand)),
                (in, row, out) -> ((BooleanColumn) out).append(!((BooleanColumn) in[0]).get(row)));
    }

    static Expression isNull(Expression operand) {
        return new Predicate() {
            @Override
            void test(Rows rows, BooleanColumn output) {
                Column values = operand.evaluate(rows);
                for (int row = 0; row < values.size(); row++) {
                    output.append(values.isNull(row));
                }
            }
        };
    }

    static Expression is(Expression operand, boolean expected) {
        Expression condition = condition(operand);
        return new Predicate() {
            @Override
            void test(Rows rows, BooleanColumn output) {
                BooleanColumn values = (BooleanColumn) condition.evaluate(rows);
                for (int row = 0; row < values.size(); row++) {
                    output.append(values.get(row) == expected && !values.isNull(row));
                }
            }
        };
    }

    /** AND or OR, from left to right. A row that one operand decides is not asked of the later ones. */
    private static final class Junction extends Predicate {
        private final List<Expression> operands;
        private final boolean decisive;
        private boolean[] undecided = {};
        private boolean[] unknown = {};

        Junction(List<Expression> operands, boolean decisive) {
            this.operands = operands.stream().map(Logic::condition).toList();
            this.decisive = decisive;
        }

        @Override
        void test(Rows rows, BooleanColumn output) {
            int size = rows.size();
            undecided = rows.copyNeeded(undecided);
            if (unknown.length < size) {
                unknown = new boolean[size];
            }
            Arrays.fill(unknown, 0, size, false);
            Rows remaining = rows.only(undecided);
            for (Expression operand : operands) {
                absorb((BooleanColumn) operand.evaluate(remaining));
            }
            for (int row = 0; row < size; row++) {
                if (unknown[row] && undecided[row]) {
                    output.appendNull();
                } else {
                    output.append(undecided[row] != decisive);
                }
            }
        }

        private void absorb(BooleanColumn values) {
            for (int row = 0; row < values.size(); row++) {
                if (values.isNull(row)) {
                    unknown[row] = true;
                } else {
                    undecided[row] &= values.get(row) != decisive;
                }
            }
        }
    }
}
