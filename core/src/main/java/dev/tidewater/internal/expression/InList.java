package dev.tidewater.internal.expression;

import dev.tidewater.column.BooleanColumn;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.DoubleColumn;
import dev.tidewater.column.FloatColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** IN over literals, by binary search. */
final class InList extends Predicate {
    private final Expression subject;
    private final long[] keys;
    private final byte[][] strings;

    private InList(Expression subject, List<Column> values) {
        this.subject = subject;
        this.keys = values.stream()
                .filter(value -> !(value instanceof BytesColumn))
                .mapToLong(value -> key(value, 0))
                .sorted()
                .toArray();
        this.strings = values.stream()
                .filter(BytesColumn.class::isInstance)
                .map(BytesColumn.class::cast)
                .map(value -> Arrays.copyOf(value.bytes(), value.end(0)))
                .sorted(Arrays::compareUnsigned)
                .toArray(byte[][]::new);
    }

    /** IN is an OR of equalities, which gives it its null rule. Those with literals become one search. */
    static Expression of(Expression operand, List<Expression> items) {
        return Shared.using(operand, subject -> {
            List<Column> values = new ArrayList<>();
            List<Expression> tests = new ArrayList<>();
            for (Expression item : items) {
                Coercion.Fitted fitted = Coercion.fit(item, subject);
                if (!(fitted.expression() instanceof Constant constant)
                        || constant.isNull()
                        || !constant.type().equals(subject.type())) {
                    tests.add(Comparison.of("=", subject, item));
                } else if (fitted.error() == 0) {
                    values.add(constant.value());
                }
            }
            tests.add(0, new InList(subject, values));
            return tests.size() == 1 ? tests.get(0) : Logic.or(tests);
        });
    }

    @Override
    void test(Rows rows, BooleanColumn output) {
        Column values = subject.evaluate(rows);
        for (int row = 0; row < values.size(); row++) {
            if (values.isNull(row)) {
                output.appendNull();
            } else if (values instanceof BytesColumn bytes) {
                output.append(contains(bytes.bytes(), bytes.start(row), bytes.end(row)));
            } else {
                output.append(Arrays.binarySearch(keys, key(values, row)) >= 0);
            }
        }
    }

    private boolean contains(byte[] bytes, int from, int to) {
        int low = 0;
        int high = strings.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            int order = Arrays.compareUnsigned(bytes, from, to, strings[middle], 0, strings[middle].length);
            if (order == 0) {
                return true;
            } else if (order < 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return false;
    }

    private static long key(Column column, int row) {
        if (column instanceof BooleanColumn booleans) {
            return booleans.get(row) ? 1 : 0;
        }
        if (column instanceof FloatColumn || column instanceof DoubleColumn) {
            return Double.doubleToLongBits(Floats.get(column, row) + 0.0);
        }
        return Decimals.unscaled(column, row);
    }
}
