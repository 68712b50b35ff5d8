package dev.tidewater.internal.expression;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.types.Type;

/** A function that is null where any argument is null, and is otherwise given by a kernel. */
final class RowFunction extends Expression {
    /** Computes one row. It is called only for rows that SQL would evaluate, and never with a null. */
    @FunctionalInterface
    interface Kernel {
        /**
         * Appends one value to the output.
         *
         * @throws BadRecordException with a reason that names the value
         */
        void append(Column[] arguments, int row, Column output);
    }

    private final List<Expression> arguments;
    private final int strictArguments;
    private final Kernel kernel;
    private final Column[] inputs;
    private final Column output;

    RowFunction(Type type, List<Expression> arguments, Kernel kernel) {
        this(type, arguments, arguments.size(), kernel);
    }

    /** Only the first so many arguments make the result null. The kernel sees the nulls of the others. */
    RowFunction(Type type, List<Expression> arguments, int strictArguments, Kernel kernel) {
        super(type);
        this.strictArguments = strictArguments;
        this.arguments = arguments;
        this.kernel = kernel;
        this.inputs = new Column[arguments.size()];
        this.output = Column.of(type);
    }

    @Override
    Column evaluate(Rows rows) {
        boolean hasNulls = false;
        for (int i = 0; i < inputs.length; i++) {
            inputs[i] = arguments.get(i).evaluate(rows);
            hasNulls |= inputs[i].nullCount() > 0;
        }
        output.clear();
        boolean[] needed = rows.needed();
        int size = rows.size();
        List<BadRecordException> bad = new ArrayList<>(0);
        for (int row = 0; row < size; row++) {
            if (!needed[row] || (hasNulls && anyNull(row))) {
                output.appendNull();
                continue;
            }
            try {
                kernel.append(inputs, row, output);
            } catch (BadRecordException e) {
                bad.add(rows.badRecord(row, e.reason()));
                output.truncate(row);
                output.appendNull();
            }
        }
        BadRecordException.throwIfAny(bad);
        return output;
    }

    private boolean anyNull(int row) {
        for (int i = 0; i < strictArguments; i++) {
            if (inputs[i].isNull(row)) {
                return true;
            }
        }
        return false;
    }
}
