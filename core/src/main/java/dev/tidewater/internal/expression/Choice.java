package dev.tidewater.internal.expression;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.Column;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;

/** CASE and COALESCE: each row takes the first branch that applies, and is not asked of any other. */
final class Choice extends Expression {
    // The last result has no condition. COALESCE has none at all: its branches apply where they are not null.
    private final List<Expression> conditions;
    private final List<Expression> results;
    private final Column[] branches;
    private final Column output;
    private boolean[] undecided = {};
    private boolean[] taken = {};
    private int[] branchOfRow = {};
    private int[] identity = {};

    private Choice(Type type, List<Expression> conditions, List<Expression> results) {
        super(type);
        this.conditions = conditions;
        this.results = results.stream().map(result -> Coercion.to(type, result)).toList();
        this.branches = new Column[results.size()];
        this.output = Column.of(type);
    }

    /** Takes one more result than conditions, for ELSE. */
    static Expression firstTrue(List<Expression> conditions, List<Expression> results) {
        List<Expression> checked = conditions.stream().map(Logic::condition).toList();
        Type type = Coercion.commonType(results);
        return type.typeId() == Type.TypeID.UNKNOWN ? Constant.literal(null) : new Choice(type, checked, results);
    }

    static Expression firstNotNull(List<Expression> values) {
        return firstTrue(List.of(), values);
    }

    @Override
    Column evaluate(Rows rows) {
        int size = rows.size();
        if (identity.length < size) {
            taken = new boolean[size];
            branchOfRow = new int[size];
            identity = IntStream.range(0, size).toArray();
        }
        int last = branches.length - 1;
        Arrays.fill(branchOfRow, 0, size, last);
        undecided = rows.copyNeeded(undecided);
        Rows remaining = rows.only(undecided);
        for (int branch = 0; branch < last; branch++) {
            if (conditions.isEmpty()) {
                branches[branch] = results.get(branch).evaluate(remaining);
                take(branch, branches[branch]);
            } else {
                take(branch, conditions.get(branch).evaluate(remaining));
                branches[branch] = results.get(branch).evaluate(rows.only(taken));
            }
        }
        branches[last] = results.get(last).evaluate(remaining);
        return gather(size);
    }

    private void take(int branch, Column test) {
        for (int row = 0; row < test.size(); row++) {
            taken[row] =
                    undecided[row] && !test.isNull(row) && (conditions.isEmpty() || ((BooleanColumn) test).get(row));
            if (taken[row]) {
                undecided[row] = false;
                branchOfRow[row] = branch;
            }
        }
    }

    private Column gather(int size) {
        output.clear();
        int from = 0;
        for (int to = 1; to <= size; to++) {
            if (to == size || branchOfRow[to] != branchOfRow[from]) {
                output.appendRows(branches[branchOfRow[from]], identity, from, to);
                from = to;
            }
        }
        return output;
    }
}
