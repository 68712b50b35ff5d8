package dev.tidewater.internal.expression;

import dev.tidewater.spi.IcebergFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * Translates conditions for Iceberg, whose logic has two values. So it asks for which rows a part is true, or for which
 * it is false, and never negates an answer: null is neither.
 */
public final class IcebergTranslator {
    private static final IcebergFilter UNKNOWN = new IcebergFilter(Expressions.alwaysTrue(), false);
    private static final Map<String, String> OPPOSITE =
            Map.of("=", "<>", "<>", "=", "!=", "=", "<", ">=", "<=", ">", ">", "<=", ">=", "<");
    private static final Map<String, String> MIRRORED = Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=");

    private final Schema schema;
    private final IntFunction<@Nullable String> names;

    private IcebergTranslator(Schema schema, IntFunction<@Nullable String> names) {
        this.schema = schema;
        this.names = names;
    }

    /** @param names by field id, what Iceberg calls the field, or null if it does not have it */
    public static IcebergFilter translate(String condition, Schema schema, IntFunction<@Nullable String> names) {
        Formula.condition(condition, schema);
        return new IcebergTranslator(schema, names).whereIs(true, Formula.parse(Lexer.split(condition)));
    }

    private IcebergFilter whereIs(boolean value, Syntax syntax) {
        if (syntax instanceof Syntax.Literal literal) {
            return exact(Objects.equals(literal.value(), value) ? Expressions.alwaysTrue() : Expressions.alwaysFalse());
        }
        if (syntax instanceof Syntax.Name) {
            return compare("=", syntax, new Syntax.Literal(value));
        }
        if (!(syntax instanceof Syntax.Operation operation)) {
            return UNKNOWN;
        }
        String operator = operation.operator();
        List<Syntax> operands = operation.operands();
        Syntax first = operands.get(0);
        return switch (operator) {
            case "NOT" -> whereIs(!value, first);
            case "AND", "OR" ->
                join(
                        operator.equals("AND") == value,
                        operands.stream().map(part -> whereIs(value, part)).toList());
            case "=", "<>", "!=", "<", "<=", ">", ">=" ->
                compare(value ? operator : Objects.requireNonNull(OPPOSITE.get(operator)), first, operands.get(1));
            case "BETWEEN" ->
                join(
                        value,
                        List.of(
                                compare(value ? ">=" : "<", first, operands.get(1)),
                                compare(value ? "<=" : ">", first, operands.get(2))));
            case "IS NULL" -> isNull(value, first);
            case "IS TRUE", "IS FALSE" -> {
                boolean wanted = operator.equals("IS TRUE");
                yield value
                        ? whereIs(wanted, first)
                        : join(false, List.of(whereIs(!wanted, first), isNull(true, first)));
            }
            case "IS DISTINCT FROM" -> distinct(value, first, operands.get(1));
            case "IN" -> in(value, first, operands.subList(1, operands.size()));
            case "LIKE" -> operands.size() == 2 ? like(value, first, operands.get(1)) : UNKNOWN;
            default -> UNKNOWN;
        };
    }

    private IcebergFilter compare(String operator, Syntax left, Syntax right) {
        if (right instanceof Syntax.Name && !(left instanceof Syntax.Name)) {
            return compare(MIRRORED.getOrDefault(operator, operator), right, left);
        }
        IcebergColumn column = column(left);
        IcebergColumn.Value value = column == null ? null : column.fit(new Binder(schema).bind(right));
        return column == null || value == null ? UNKNOWN : exact(column.compare(operator, value));
    }

    private IcebergFilter isNull(boolean value, Syntax operand) {
        IcebergColumn column = column(operand);
        return column == null
                ? UNKNOWN
                : exact(value ? Expressions.isNull(column.name()) : Expressions.notNull(column.name()));
    }

    private IcebergFilter distinct(boolean value, Syntax left, Syntax right) {
        if (!(new Binder(schema).bind(right) instanceof Constant constant)) {
            return UNKNOWN;
        }
        if (constant.isNull()) {
            return isNull(!value, left);
        }
        return value ? join(false, List.of(compare("<>", left, right), isNull(true, left))) : compare("=", left, right);
    }

    private IcebergFilter in(boolean value, Syntax subject, List<Syntax> items) {
        IcebergColumn column = column(subject);
        if (column == null) {
            return UNKNOWN;
        }
        List<IcebergColumn.Value> members = new ArrayList<>();
        List<IcebergFilter> parts = new ArrayList<>();
        for (Syntax item : items) {
            IcebergColumn.Value fitted = column.fit(new Binder(schema).bind(item));
            if (fitted != null && column.canList(fitted)) {
                members.add(fitted);
            } else {
                parts.add(compare(value ? "=" : "<>", subject, item));
            }
        }
        if (!members.isEmpty()) {
            parts.add(exact(column.in(value, members)));
        }
        return join(!value, parts);
    }

    private IcebergFilter like(boolean value, Syntax subject, Syntax patternSyntax) {
        IcebergColumn column = column(subject);
        String pattern = Constant.textOf(new Binder(schema).bind(patternSyntax));
        if (column == null || pattern == null) {
            return UNKNOWN;
        }
        String prefix = pattern.split("[%_]", 2)[0];
        if (prefix.equals(pattern)) {
            return compare(value ? "=" : "<>", subject, patternSyntax);
        }
        boolean onlyPrefix = pattern.equals(prefix + "%");
        // Iceberg measures a prefix against a truncated partition value in UTF-16 units, and truncates by characters.
        if (prefix.isEmpty() || prefix.codePoints().count() != prefix.length() || !(value || onlyPrefix)) {
            return UNKNOWN;
        }
        return new IcebergFilter(column.startsWith(value, prefix), onlyPrefix);
    }

    private @Nullable IcebergColumn column(Syntax syntax) {
        if (!(syntax instanceof Syntax.Name written)) {
            return null;
        }
        ColumnRef ref = new ColumnRef(schema, written.path());
        String name = names.apply(ref.field().fieldId());
        return name == null || Family.of(ref.type()) == Family.OTHER ? null : new IcebergColumn(name, ref);
    }

    /** By halves, because Iceberg's visitors recurse, and a list may be long. */
    private static IcebergFilter join(boolean all, List<IcebergFilter> parts) {
        if (parts.size() == 1) {
            return parts.get(0);
        }
        IcebergFilter left = join(all, parts.subList(0, parts.size() / 2));
        IcebergFilter right = join(all, parts.subList(parts.size() / 2, parts.size()));
        return new IcebergFilter(
                all
                        ? Expressions.and(left.expression(), right.expression())
                        : Expressions.or(left.expression(), right.expression()),
                left.isExact() && right.isExact());
    }

    private static IcebergFilter exact(org.apache.iceberg.expressions.Expression expression) {
        return new IcebergFilter(expression, true);
    }
}
