package dev.tidewater.internal.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as it was written, before any name is looked up. */
sealed interface Syntax {
    /** A column, then any fields within it. */
    record Name(List<String> path) implements Syntax {}

    /** A {@code BigDecimal}, {@code String}, {@code Boolean} or null. */
    record Literal(@Nullable Object value) implements Syntax {}

    /** {@code DATE '2024-02-29'} and its like. */
    record TypedLiteral(String type, String text) implements Syntax {}

    /** {@code INTERVAL '90' MINUTE}. */
    record Interval(long amount, Unit unit) implements Syntax {}

    record Cast(Syntax operand, String type) implements Syntax {}

    /** An operator, by its symbol or its keywords. */
    record Operation(String operator, List<Syntax> operands) implements Syntax {
        Operation(String operator, Syntax... operands) {
            this(operator, List.of(operands));
        }
    }

    /** A function, by its name in lower case. */
    record Call(String function, List<Syntax> arguments) implements Syntax {}

    /** With a subject, each test is a value to compare it with; without one, a condition. */
    record Case(@Nullable Syntax subject, List<Syntax> tests, List<Syntax> results, Syntax otherwise)
            implements Syntax {}
}
