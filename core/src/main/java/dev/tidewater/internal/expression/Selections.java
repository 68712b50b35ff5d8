package dev.tidewater.internal.expression;

import java.util.List;
import org.apache.iceberg.types.Type;

/** The functions that are short for a CASE. */
final class Selections {
    private Selections() {}

    static Expression nullIf(Arguments call) {
        return Shared.using(
                call.get(0),
                value -> Choice.firstTrue(
                        List.of(Comparison.of("=", value, call.get(1))), List.of(Constant.literal(null), value)));
    }

    /** {@code greatest} and {@code least}, which pass over nulls. */
    static Expression extreme(Arguments call) {
        Type type = Coercion.commonType(call.all());
        String beats = call.function().equals("greatest") ? ">=" : "<=";
        return extreme(
                beats,
                call.all().stream().map(value -> Coercion.to(type, value)).toList());
    }

    private static Expression extreme(String beats, List<Expression> values) {
        if (values.size() == 1) {
            return values.get(0);
        }
        Expression left = extreme(beats, values.subList(0, values.size() / 2));
        Expression right = extreme(beats, values.subList(values.size() / 2, values.size()));
        return Shared.using(
                left,
                a -> Shared.using(right, b -> {
                    Expression firstWins = Logic.or(List.of(Logic.isNull(b), Comparison.of(beats, a, b)));
                    return Choice.firstTrue(List.of(firstWins), List.of(a, b));
                }));
    }
}
