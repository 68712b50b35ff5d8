package dev.tidewater.internal.expression;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Finds the columns that an expression may need. */
public final class Mentions {
    private Mentions() {}

    /** The top-level columns that a condition or a select list names, or stands for with {@code *}. */
    public static List<Types.NestedField> in(String text, Schema input) {
        List<Lexeme> lexemes = Lexer.split(text);
        List<Types.NestedField> mentioned = new ArrayList<>();
        for (int i = 0; i < lexemes.size(); i++) {
            Lexeme lexeme = lexemes.get(i);
            if (lexeme.is("*") && (i == 0 || lexemes.get(i - 1).is(","))) {
                return input.columns();
            }
            if (lexeme.operand() instanceof Syntax.Name name
                    && (i == 0 || !lexemes.get(i - 1).is("AS"))) {
                input.columns().stream()
                        .filter(column ->
                                column.name().equalsIgnoreCase(name.path().get(0)))
                        .forEach(mentioned::add);
            }
        }
        return mentioned;
    }
}
