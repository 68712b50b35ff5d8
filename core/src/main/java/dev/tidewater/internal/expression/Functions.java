package dev.tidewater.internal.expression;

import dev.tidewater.PipelineException;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The functions, by name. To add one, add an entry; most are a {@link RowFunction} around a short kernel. */
final class Functions {
    /** The binder checks the arguments' types and returns the node that computes the function. */
    private record Definition(int minArguments, int maxArguments, Function<List<Expression>, Expression> binder) {}

    private static final Map<String, Definition> BY_NAME =
            Map.ofEntries(Map.entry("coalesce", new Definition(1, Integer.MAX_VALUE, Choice::firstNotNull)));

    private Functions() {}

    /** Looks a function up before its arguments are bound, so that an unknown one is the error that is reported. */
    static Function<List<Expression>, Expression> find(String name, int arguments) {
        Definition definition = BY_NAME.get(name);
        if (definition == null) {
            throw new PipelineException("there is no function '" + name + "' among " + new TreeSet<>(BY_NAME.keySet()));
        }
        if (arguments < definition.minArguments() || arguments > definition.maxArguments()) {
            throw new PipelineException(name + " cannot take " + arguments + " arguments");
        }
        return definition.binder();
    }

    /** The {@code ||} operator. */
    static Expression concatenation(List<Expression> operands) {
        Type string = Types.StringType.get();
        return new RowFunction(
                string,
                operands.stream().map(operand -> Casts.to(string, operand)).toList(),
                Functions::concatenate);
    }

    private static void concatenate(Column[] parts, int row, Column output) {
        BytesColumn joined = (BytesColumn) output;
        int length = 0;
        for (Column part : parts) {
            BytesColumn text = (BytesColumn) part;
            int more = text.end(row) - text.start(row);
            System.arraycopy(
                    text.bytes(), text.start(row), joined.reserve(length + more), joined.nextStart() + length, more);
            length += more;
        }
        joined.endRow(joined.nextStart() + length);
    }
}
