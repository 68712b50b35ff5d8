package dev.tidewater.singlestore.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.DateTimeUtil;

/**
 * A filter as a condition for the server. A part on which the server might disagree with us counts as true.
 *
 * @param isExact whether no part had to
 */
public record SqlFilter(String sql, boolean isExact) implements Serializable {
    /** Keeps every row. */
    public static final SqlFilter ALL = new SqlFilter("TRUE", true);

    private static final SqlFilter NONE = new SqlFilter("FALSE", true);
    private static final SqlFilter UNKNOWN = new SqlFilter(ALL.sql, false);
    private static final Pattern STORABLE_YEAR = Pattern.compile("[1-9]\\d{3}-.*");

    /** Translates an unbound expression over the schema of these columns. */
    public static SqlFilter of(Expression filter, List<StoredColumn> columns) {
        Schema schema = SqlTypes.schemaOf(columns);
        return translate(Binder.bind(schema.asStruct(), Expressions.rewriteNot(filter), true), columns);
    }

    public boolean keepsAll() {
        return sql.equals(ALL.sql);
    }

    public SqlFilter and(SqlFilter other) {
        String both = keepsAll() ? other.sql : other.keepsAll() ? sql : sql + " AND " + other.sql;
        return new SqlFilter(both, isExact && other.isExact);
    }

    /** The clause, with a space before it; or nothing. */
    public String where() {
        return keepsAll() ? "" : " WHERE " + sql;
    }

    /** A date, a time or a timestamp as the server spells it, unless its year is outside the server's range. */
    public static Optional<String> temporal(Type type, long value) {
        String iso = switch (type.typeId()) {
            case DATE -> LocalDate.ofEpochDay(value).toString();
            case TIME -> DateTimeUtil.microsToIsoTime(value);
            default -> DateTimeUtil.microsToIsoTimestamp(value).replace('T', ' ');
        };
        boolean storable =
                type.typeId() == Type.TypeID.TIME || STORABLE_YEAR.matcher(iso).matches();
        return storable ? Optional.of(Sql.text(iso)) : Optional.empty();
    }

    private SqlFilter or(SqlFilter other) {
        String either = keepsAll() || other.keepsAll() ? ALL.sql : "(" + sql + " OR " + other.sql + ")";
        return new SqlFilter(either, isExact && other.isExact);
    }

    private static SqlFilter translate(Expression filter, List<StoredColumn> columns) {
        if (filter instanceof And and) {
            return translate(and.left(), columns).and(translate(and.right(), columns));
        }
        if (filter instanceof Or or) {
            return translate(or.left(), columns).or(translate(or.right(), columns));
        }
        if (filter instanceof BoundPredicate<?> predicate) {
            // Top-level fields are numbered first, so a higher id lies within a JSON document.
            int index = predicate.ref().fieldId() - 1;
            return index < columns.size() ? predicate(predicate, columns.get(index)) : UNKNOWN;
        }
        return switch (filter.op()) {
            case TRUE -> ALL;
            case FALSE -> NONE;
            default -> UNKNOWN;
        };
    }

    private static SqlFilter predicate(BoundPredicate<?> predicate, StoredColumn column) {
        String name = Sql.name(column.name());
        Type type = predicate.ref().type();
        if (predicate.isUnaryPredicate()) {
            // JSON has a null of its own, and the server stores no NaN.
            return switch (predicate.op()) {
                case IS_NULL -> type.isNestedType() ? UNKNOWN : exact(name + " IS NULL");
                case NOT_NULL -> type.isNestedType() ? UNKNOWN : exact(name + " IS NOT NULL");
                case IS_NAN -> NONE;
                default -> ALL;
            };
        }
        Collection<?> values = predicate.isSetPredicate()
                ? predicate.asSetPredicate().literalSet()
                : List.of(predicate.asLiteralPredicate().literal().value());
        List<String> literals = values.stream()
                .flatMap(value -> literal(type, value, column).stream())
                .sorted()
                .toList();
        if (literals.size() < values.size()) {
            return UNKNOWN;
        }
        String subject = column.kind() == StoredColumn.Kind.TEXT ? Sql.bytesOf(name) : name;
        String list = String.join(", ", literals);
        return switch (predicate.op()) {
            case LT -> exact(subject + " < " + list);
            case LT_EQ -> exact(subject + " <= " + list);
            case GT -> exact(subject + " > " + list);
            case GT_EQ -> exact(subject + " >= " + list);
            case EQ, IN -> byIndex(name, values).and(exact(subject + " IN (" + list + ")"));
            case NOT_EQ, NOT_IN -> exact(name + " IS NULL").or(exact(subject + " NOT IN (" + list + ")"));
            case STARTS_WITH ->
                exact("LEFT(" + subject + ", " + utf8(values.iterator().next()).length + ") = " + list);
            default -> UNKNOWN;
        };
    }

    /** No index serves a cast. Equal bytes are equal in any collation, and ASCII is in every character set. */
    private static SqlFilter byIndex(String name, Collection<?> values) {
        boolean ascii = values.stream()
                .allMatch(value -> value instanceof CharSequence text && utf8(text).length == text.length());
        return ascii
                ? exact(values.stream()
                        .map(value -> Sql.text(value.toString()))
                        .sorted()
                        .collect(Collectors.joining(", ", name + " IN (", ")")))
                : ALL;
    }

    private static Optional<String> literal(Type type, Object value, StoredColumn column) {
        return switch (type.typeId()) {
            case BOOLEAN -> Optional.of(value.equals(true) ? "1" : "0");
            // The server takes 70 to mean 1970 where it meets a YEAR.
            case INTEGER, LONG ->
                Optional.of(value.toString()).filter(text -> column.kind() == StoredColumn.Kind.INTEGER);
            case DECIMAL -> Optional.of(((BigDecimal) value).toPlainString());
            case FLOAT, DOUBLE -> floatingPoint(((Number) value).doubleValue()).filter(text -> column.size() == 0);
            case DATE, TIME, TIMESTAMP -> temporal(type, ((Number) value).longValue());
            case STRING ->
                column.kind() == StoredColumn.Kind.TEXT && column.collation().startsWith("utf8")
                        ? Optional.of("UNHEX('" + HexFormat.of().formatHex(utf8(value)) + "')")
                        : Optional.empty();
            default -> Optional.empty();
        };
    }

    // Iceberg puts -0.0 below 0.0, and the server does not. Without an exponent, a number would be a decimal.
    private static Optional<String> floatingPoint(double value) {
        String text = Double.toString(value);
        return Double.isFinite(value) && value != 0
                ? Optional.of(text.contains("E") ? text : text + "E0")
                : Optional.empty();
    }

    private static byte[] utf8(Object text) {
        return text.toString().getBytes(UTF_8);
    }

    private static SqlFilter exact(String sql) {
        return new SqlFilter(sql, true);
    }
}
