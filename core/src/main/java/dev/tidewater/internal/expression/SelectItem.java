package dev.tidewater.internal.expression;

import dev.tidewater.PipelineException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * One column of a select list.
 *
 * @param field its name and type; the ids in it may be in use by another item
 */
public record SelectItem(Types.NestedField field, Formula formula) {
    /** Binds a comma-separated list of names, {@code *} and {@code expression AS name}. */
    public static List<SelectItem> listOf(String text, Schema input) {
        return Formula.quoting(text, () -> {
            List<Lexeme> lexemes = Lexer.split(text);
            List<SelectItem> items = new ArrayList<>();
            int first = 0;
            int depth = 0;
            for (int i = 0; i < lexemes.size(); i++) {
                Lexeme lexeme = lexemes.get(i);
                depth += lexeme.nesting();
                if (depth == 0 && lexeme.is(",")) {
                    items.addAll(bind(text.substring(0, lexeme.start()), lexemes.subList(first, i), input));
                    first = i + 1;
                }
            }
            items.addAll(bind(text, lexemes.subList(first, lexemes.size()), input));
            return items;
        });
    }

    /** Binds one expression, under a name that is plain text. */
    public static SelectItem of(String name, String text, Schema input) {
        return Formula.quoting(text, () -> bind(text, Formula.parse(Lexer.split(text)), name, input));
    }

    /** An item for each column of the input, as it is. */
    public static List<SelectItem> all(Schema input) {
        List<SelectItem> items = new ArrayList<>();
        for (Types.NestedField field : input.columns()) {
            items.add(new SelectItem(field, new Formula(field.name(), new ColumnRef(input, List.of(field.name())))));
        }
        return items;
    }

    /** The same column, under another name. */
    public SelectItem named(String name) {
        if (name.isEmpty()) {
            throw new PipelineException("a column's name cannot be empty");
        }
        return new SelectItem(Types.NestedField.from(field).withName(name).build(), formula);
    }

    /** A cast's result, which keeps all of its column but the type and the defaults. */
    public static SelectItem castOf(Types.NestedField field, Formula cast) {
        return new SelectItem(
                Types.NestedField.builder()
                        .withId(field.fieldId())
                        .withName(field.name())
                        .isOptional(field.isOptional())
                        .withDoc(field.doc())
                        .ofType(cast.type())
                        .build(),
                cast);
    }

    private static List<SelectItem> bind(String textSoFar, List<Lexeme> lexemes, Schema input) {
        int count = lexemes.size();
        if (count == 1 && lexemes.get(0).is("*")) {
            return all(input);
        }
        String alias = count > 2 && lexemes.get(count - 2).is("AS") ? alias(lexemes.get(count - 1)) : null;
        Syntax syntax = Formula.parse(alias == null ? lexemes : lexemes.subList(0, count - 2));
        return List.of(bind(textSoFar.substring(lexemes.get(0).start()).strip(), syntax, alias, input));
    }

    private static SelectItem bind(String text, Syntax syntax, @Nullable String alias, Schema input) {
        Binder binder = new Binder(input);
        Expression expression = binder.bind(syntax);
        Formula formula = new Formula(text, expression, binder.nodes());
        SelectItem item;
        if (syntax instanceof Syntax.Name name) {
            item = new SelectItem(new ColumnRef(input, name.path()).field(), formula);
        } else if (syntax instanceof Syntax.Cast cast && cast.operand() instanceof Syntax.Name name) {
            item = castOf(new ColumnRef(input, name.path()).field(), formula);
        } else if (alias == null) {
            throw new PipelineException(Formula.quote(text) + " needs a name; add AS and one");
        } else if (expression.isUntypedNull()) {
            throw new PipelineException("NULL alone has no type; write CAST(NULL AS type)");
        } else {
            item = new SelectItem(Types.NestedField.optional(0, "computed", formula.type()), formula);
        }
        return alias == null ? item : item.named(alias);
    }

    private static String alias(Lexeme lexeme) {
        if (lexeme.operand() instanceof Syntax.Name name && name.path().size() == 1) {
            return name.path().get(0);
        }
        throw lexeme.unexpected();
    }
}
