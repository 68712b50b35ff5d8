package dev.tidewater.internal.expression;

import static java.util.stream.Collectors.joining;

import dev.tidewater.PipelineException;
import dev.tidewater.internal.expression.Syntax.Operation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.schema.Column;

/**
 * Gives lexemes their structure, with JSqlParser. No other class refers to it, so it is loaded only when needed.
 */
final class SqlParser {
    private final MaskedText text;
    private int depth;

    private SqlParser(List<Lexeme> lexemes) {
        this.text = new MaskedText(lexemes);
    }

    static Syntax parse(List<Lexeme> lexemes) {
        SqlParser parser = new SqlParser(lexemes);
        return parser.convert(parser.parseWhole());
    }

    private Expression parseWhole() {
        CCJSqlParser parser = new CCJSqlParser(new StringProvider(text.masked()));
        try {
            Expression tree = parser.Expression();
            if (parser.getToken(1).kind != CCJSqlParserConstants.EOF) {
                throw unexpected(parser.getToken(1));
            }
            return tree;
        } catch (ParseException e) {
            throw unexpected(e.currentToken == null ? parser.getToken(1) : e.currentToken.next);
        }
    }

    private Syntax convert(Expression node) {
        if (++depth > MaskedText.MAX_DEPTH) {
            throw MaskedText.tooDeep();
        }
        Syntax syntax = node instanceof BinaryExpression binary ? binary(binary) : other(node);
        depth--;
        return syntax;
    }

    private List<Syntax> convertAll(List<? extends Expression> nodes) {
        List<Syntax> converted = new ArrayList<>();
        for (Expression node : nodes) {
            converted.add(convert(node));
        }
        return converted;
    }

    private Syntax binary(BinaryExpression node) {
        if (node instanceof AndExpression || node instanceof OrExpression) {
            return chain(node);
        }
        Syntax left = convert(node.getLeftExpression());
        Syntax right = convert(node.getRightExpression());
        if (node instanceof LikeExpression like) {
            return negatedIf(
                    like.isNot(),
                    like.getEscape() == null
                            ? new Operation("LIKE", left, right)
                            : new Operation("LIKE", left, right, convert(like.getEscape())));
        }
        if (node instanceof IsDistinctExpression distinct) {
            return negatedIf(distinct.isNot(), new Operation("IS DISTINCT FROM", left, right));
        }
        return new Operation(node.getStringExpression(), left, right);
    }

    // A run of ANDs or of ORs is one operation, so that its length does not count as depth.
    private Syntax chain(BinaryExpression node) {
        List<Syntax> operands = new ArrayList<>();
        Expression rest = node;
        while (rest.getClass() == node.getClass()) {
            operands.add(convert(((BinaryExpression) rest).getRightExpression()));
            rest = ((BinaryExpression) rest).getLeftExpression();
        }
        operands.add(convert(rest));
        Collections.reverse(operands);
        return new Operation(node.getStringExpression(), operands);
    }

    private Syntax other(Expression node) {
        if (node instanceof Column column) {
            return text.operand(column.toString());
        }
        if (node instanceof StringValue escape) {
            return text.operand(escape.getValue());
        }
        if (node instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
            return convert(list.get(0));
        }
        if (node instanceof NotExpression not) {
            return negatedIf(true, convert(not.getExpression()));
        }
        if (node instanceof SignedExpression signed) {
            return signed(signed);
        }
        if (node instanceof IsNullExpression is) {
            return negatedIf(is.isNot(), new Operation("IS NULL", convert(is.getLeftExpression())));
        }
        if (node instanceof IsBooleanExpression is) {
            return negatedIf(
                    is.isNot(), new Operation(is.isTrue() ? "IS TRUE" : "IS FALSE", convert(is.getLeftExpression())));
        }
        if (node instanceof Between between) {
            List<Syntax> operands = convertAll(List.of(
                    between.getLeftExpression(),
                    between.getBetweenExpressionStart(),
                    between.getBetweenExpressionEnd()));
            return negatedIf(between.isNot(), new Operation("BETWEEN", operands));
        }
        if (node instanceof InExpression in) {
            return negatedIf(in.isNot(), in(in));
        }
        if (node instanceof CaseExpression choice) {
            return choice(choice);
        }
        if (node instanceof Function function) {
            return call(function);
        }
        throw text.unsupported(node.toString());
    }

    private Syntax signed(SignedExpression node) {
        Syntax operand = convert(node.getExpression());
        if (node.getSign() == '-'
                && operand instanceof Syntax.Literal literal
                && literal.value() instanceof BigDecimal number) {
            return new Syntax.Literal(number.negate());
        }
        return new Operation(String.valueOf(node.getSign()), operand);
    }

    private Syntax in(InExpression node) {
        if (!(node.getRightExpression() instanceof ParenthesedExpressionList<?> list) || list.isEmpty()) {
            throw new PipelineException("IN takes one or more values in brackets");
        }
        List<Syntax> operands = convertAll(list);
        operands.add(0, convert(node.getLeftExpression()));
        return new Operation("IN", operands);
    }

    private Syntax choice(CaseExpression node) {
        List<Syntax> tests = new ArrayList<>();
        List<Syntax> results = new ArrayList<>();
        for (WhenClause when : node.getWhenClauses()) {
            tests.add(convert(when.getWhenExpression()));
            results.add(convert(when.getThenExpression()));
        }
        return new Syntax.Case(
                node.getSwitchExpression() == null ? null : convert(node.getSwitchExpression()),
                tests,
                results,
                node.getElseExpression() == null ? new Syntax.Literal(null) : convert(node.getElseExpression()));
    }

    private Syntax call(Function node) {
        List<? extends Expression> arguments = node.getParameters() == null ? List.of() : node.getParameters();
        String name = text.lexeme(node.getName()).text();
        int last = arguments.size() - 1;
        Syntax call;
        if (!name.equals("cast") && !name.endsWith("_cast")) {
            call = new Syntax.Call(name, convertAll(arguments));
        } else if (name.equals("cast")
                && last == 1
                && arguments.get(last) instanceof Column type
                && text.lexeme(type.toString()).kind() == Lexeme.Kind.TYPE) {
            call = new Syntax.Cast(
                    convert(arguments.get(0)), text.lexeme(type.toString()).text());
        } else {
            throw new PipelineException("this use of " + name + " is not supported; write CAST(value AS type)");
        }
        // Whatever else the parser took with the call, such as DISTINCT, shows in how it prints it.
        // It takes the brackets around a sole argument as those of the list.
        String listed = last == 0 && arguments instanceof ParenthesedExpressionList<?>
                ? arguments.toString()
                : arguments.stream().map(Object::toString).collect(joining(", "));
        if (!node.toString().equals(node.getName() + "(" + listed + ")")) {
            throw text.unsupported(node.toString());
        }
        return call;
    }

    private PipelineException unexpected(Token token) {
        return token.kind == CCJSqlParserConstants.EOF
                ? new PipelineException("it ends too soon")
                : text.lexemeAt(token.beginColumn - 1).unexpected();
    }

    private static Syntax negatedIf(boolean negated, Syntax operand) {
        return negated ? new Operation("NOT", operand) : operand;
    }
}
