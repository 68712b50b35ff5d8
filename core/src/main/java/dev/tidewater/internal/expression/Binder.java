package dev.tidewater.internal.expression;

import dev.tidewater.PipelineException;
import dev.tidewater.value.Schemas;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

/** Looks up the names in an expression, checks its types, and builds the nodes that compute it. */
final class Binder {
    private final Schema input;
    private int nodes;

    Binder(Schema input) {
        this.input = input;
    }

    /** About how many of the nodes that were bound keep a value for each row. */
    int nodes() {
        return nodes;
    }

    Expression bind(Syntax syntax) {
        nodes++;
        if (syntax instanceof Syntax.Name name) {
            return new ColumnRef(input, name.path());
        }
        if (syntax instanceof Syntax.Literal literal) {
            return Constant.literal(literal.value());
        }
        if (syntax instanceof Syntax.TypedLiteral literal) {
            return Coercion.to(typeOf(literal), Constant.literal(literal.text()));
        }
        if (syntax instanceof Syntax.Cast cast) {
            return Casts.to(parseType(cast.type()), bind(cast.operand()));
        }
        if (syntax instanceof Syntax.Interval) {
            throw new PipelineException("an INTERVAL can only be added to a date or timestamp, or taken from one");
        }
        if (syntax instanceof Syntax.Call call) {
            if (call.function().equals(Postfix.FIELD) && call.arguments().get(1) instanceof Syntax.Literal name) {
                return Elements.field(bind(call.arguments().get(0)), String.valueOf(name.value()));
            }
            return Functions.find(call.function(), call.arguments().size()).apply(bindAll(call.arguments()));
        }
        if (syntax instanceof Syntax.Case choice) {
            return choice(choice);
        }
        Syntax.Operation operation = (Syntax.Operation) syntax;
        List<Syntax> operands = operation.operands();
        boolean plus = operation.operator().equals("+");
        if (operands.size() == 2 && (plus || operation.operator().equals("-"))) {
            if (operands.get(1) instanceof Syntax.Interval span) {
                return Times.addInterval(bind(operands.get(0)), plus ? span.amount() : -span.amount(), span.unit());
            }
            if (plus && operands.get(0) instanceof Syntax.Interval span) {
                return Times.addInterval(bind(operands.get(1)), span.amount(), span.unit());
            }
        }
        if (operation.operator().equals("IN")) {
            nodes -= (int)
                    operands.stream().filter(Syntax.Literal.class::isInstance).count();
        }
        return operation(operation.operator(), bindAll(operands));
    }

    private List<Expression> bindAll(List<Syntax> operands) {
        List<Expression> bound = new ArrayList<>();
        for (Syntax operand : operands) {
            bound.add(bind(operand));
        }
        return bound;
    }

    private static Expression operation(String operator, List<Expression> operands) {
        Expression first = operands.get(0);
        return switch (operator) {
            case "AND" -> Logic.and(operands);
            case "OR" -> Logic.or(operands);
            case "NOT" -> Logic.not(first);
            case "IS NULL" -> Logic.isNull(first);
            case "IS TRUE" -> Logic.is(first, true);
            case "IS FALSE" -> Logic.is(first, false);
            case "=", "<>", "!=", "<", "<=", ">", ">=", "IS DISTINCT FROM" ->
                Comparison.of(operator, first, operands.get(1));
            case "BETWEEN" ->
                Shared.using(
                        first,
                        subject -> Logic.and(List.of(
                                Comparison.of(">=", subject, operands.get(1)),
                                Comparison.of("<=", subject, operands.get(2)))));
            case "IN" -> InList.of(first, operands.subList(1, operands.size()));
            case "LIKE" -> LikePattern.like(operands);
            case "+", "-", "*", "/", "%" -> Arithmetic.of(operator.charAt(0), operands);
            case "||" -> StringEdits.concatenation(operands);
            default -> throw new PipelineException("the operator " + operator + " is not supported");
        };
    }

    private Expression choice(Syntax.Case choice) {
        List<Expression> tests = bindAll(choice.tests());
        List<Expression> results = bindAll(choice.results());
        results.add(bind(choice.otherwise()));
        if (choice.subject() == null) {
            return Choice.firstTrue(tests, results);
        }
        return Shared.using(bind(choice.subject()), subject -> {
            tests.replaceAll(value -> Comparison.of("=", subject, value));
            return Choice.firstTrue(tests, results);
        });
    }

    // A timestamp literal has the zone and the digits that it was written with.
    private static Type typeOf(Syntax.TypedLiteral literal) {
        if (!literal.type().startsWith("timestamp")) {
            return parseType(literal.type());
        }
        boolean zoned = literal.type().equals("timestamptz") || literal.text().matches("[^:]*:.*[-+Zz].*");
        boolean nanos = literal.text().matches("[^.]*\\.\\d{6}0*[1-9].*");
        return parseType((zoned ? "timestamptz" : "timestamp") + (nanos ? "_ns" : ""));
    }

    private static Type parseType(String text) {
        try {
            return Schemas.parseType(text);
        } catch (IllegalArgumentException e) {
            throw new PipelineException(String.valueOf(e.getMessage()), e);
        }
    }
}
