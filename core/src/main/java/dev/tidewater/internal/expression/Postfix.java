package dev.tidewater.internal.expression;

import java.util.List;

/** Rewrites {@code a[i]} and {@code (...).name} as calls, so that the parser need know nothing of them. */
final class Postfix {
    /** The function that takes a struct's field. No name in an expression can spell it. */
    static final String FIELD = ".";

    private Postfix() {}

    /**
     * Makes the value that the lexemes end with the first argument of a call, which is left open for the second.
     *
     * @return how deeply that value is nested within itself
     */
    static int wrap(List<Lexeme> lexemes, String function, Lexeme cause) {
        int first = lexemes.size() - 1;
        if (first < 0 || !(lexemes.get(first).is(")") || lexemes.get(first).kind() == Lexeme.Kind.OPERAND)) {
            throw cause.unexpected();
        }
        int depth = -lexemes.get(first).nesting();
        int deepest = depth;
        while (depth > 0) {
            depth -= lexemes.get(--first).nesting();
            deepest = Math.max(deepest, depth);
        }
        if (first > 0 && lexemes.get(first - 1).kind() == Lexeme.Kind.FUNCTION) {
            first--;
        }
        int start = lexemes.get(first).start();
        lexemes.addAll(
                first, List.of(new Lexeme(Lexeme.Kind.FUNCTION, function, start, null), Lexeme.symbol(start, "(")));
        lexemes.add(Lexeme.symbol(cause.start(), ","));
        return deepest;
    }
}
