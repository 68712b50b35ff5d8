package dev.tidewater.internal.expression;

import dev.tidewater.PipelineException;
import org.jspecify.annotations.Nullable;

/**
 * A word or symbol of an expression.
 *
 * @param text a keyword in upper case, a function's name in lower case, and anything else as it was written
 * @param start where it begins in the expression
 * @param operand what an {@link Kind#OPERAND} stands for
 */
record Lexeme(Kind kind, String text, int start, @Nullable Syntax operand) {
    enum Kind {
        /** A keyword, an operator or punctuation. */
        SYMBOL,
        /** A name or a literal. */
        OPERAND,
        /** A name before an opening bracket. */
        FUNCTION,
        /** All that follows {@code AS} in a cast. */
        TYPE
    }

    static Lexeme symbol(int start, String symbol) {
        return new Lexeme(Kind.SYMBOL, symbol, start, null);
    }

    boolean is(String symbol) {
        return kind == Kind.SYMBOL && text.equals(symbol);
    }

    boolean isComparison() {
        return is("=") || is("<>") || is("!=") || is("<") || is("<=") || is(">") || is(">=");
    }

    /** How the depth of nesting changes here. */
    int nesting() {
        if (is("(") || is("CASE")) {
            return 1;
        }
        return is(")") || is("END") ? -1 : 0;
    }

    PipelineException unexpected() {
        return new PipelineException(
                Formula.quote(text) + " at character " + (start + 1) + " is unexpected or not supported");
    }
}
