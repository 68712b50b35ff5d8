package dev.tidewater.internal.expression;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Writes expressions that mean the same here and in DuckDB, with few brackets so that precedence is compared too.
 * Numbers are small and divisors are never zero, since DuckDB's answers to overflow and to zero differ from ours.
 */
final class RandomSql {
    static final String COLUMNS =
            "i int, n bigint, m decimal(5,2), w decimal(24,1), d double, s varchar, t varchar, b boolean, day date,"
                    + " ts timestamp";

    private enum Kind {
        WHOLE,
        DECIMAL,
        DOUBLE,
        STRING,
        INSTANT,
        BOOLEAN
    }

    private final Random random;

    RandomSql(Random random) {
        this.random = random;
    }

    /** The text of a value for each of {@link #COLUMNS}. */
    List<String> row() {
        return Stream.of(
                        whole(),
                        whole(),
                        quarter(),
                        whole() + ".5",
                        random.nextInt(8) == 0 ? pick("NaN", "-0.0") : quarter(),
                        text(),
                        text(),
                        pick("true", "false"),
                        date(),
                        timestamp())
                .map(value -> random.nextInt(5) == 0 ? "null" : value)
                .toList();
    }

    String expression() {
        return random.nextBoolean() ? condition(3) : value(anyKind(), 3);
    }

    private String condition(int depth) {
        StringBuilder text = new StringBuilder(predicate(depth));
        while (depth > 0 && random.nextInt(5) < 2) {
            text.append(pick(" AND ", " OR ", " AND NOT ", " OR NOT ")).append(predicate(depth - 1));
        }
        return pick("", "", "NOT ") + text;
    }

    private String predicate(int depth) {
        Kind kind = anyKind();
        Kind other = kind == Kind.DECIMAL || kind == Kind.DOUBLE ? (random.nextBoolean() ? Kind.WHOLE : kind) : kind;
        int less = depth - 1;
        String not = pick("", "NOT ");
        return switch (random.nextInt(9)) {
            case 0 -> value(kind, less) + " IS " + not + "NULL";
            case 1 -> value(Kind.BOOLEAN, less) + " IS " + not + pick("TRUE", "FALSE");
            case 2 -> value(kind, less) + " IS " + not + "DISTINCT FROM " + orNull(other, less);
            case 3 -> value(kind, less) + " " + not + "BETWEEN " + value(other, less) + " AND " + orNull(kind, less);
            case 4 ->
                value(kind, less) + " " + not + "IN (" + literal(other) + ", " + literal(kind) + ", "
                        + orNull(kind, less) + ")";
            case 5 -> value(Kind.STRING, less) + " " + not + "LIKE " + pattern();
            default ->
                value(other, less) + pick(" = ", " <> ", " != ", " < ", " <= ", " > ", " >= ") + value(kind, less);
        };
    }

    private String orNull(Kind kind, int depth) {
        return random.nextInt(5) == 0 ? "NULL" : value(kind, depth);
    }

    private String value(Kind kind, int depth) {
        if (depth <= 0) {
            return random.nextInt(4) == 0 ? literal(kind) : column(kind);
        }
        int less = depth - 1;
        return switch (random.nextInt(12)) {
            case 8 -> pick("nullif(", "greatest(", "least(") + value(kind, less) + ", " + value(kind, less) + ")";
            case 9, 10, 11 -> call(kind, less);
            case 0 -> "COALESCE(" + orNull(kind, less) + ", " + value(kind, less) + ")";
            case 1 ->
                "CASE WHEN " + condition(less) + " THEN " + value(kind, less) + pick("", " ELSE " + orNull(kind, less))
                        + " END";
            case 2 ->
                "CASE " + value(Kind.WHOLE, less) + " WHEN " + whole() + " THEN " + value(kind, less) + " WHEN n THEN "
                        + orNull(kind, less) + " END";
            case 3 -> value(kind, 0);
            default -> operation(kind, less);
        };
    }

    private String operation(Kind kind, int depth) {
        String left = value(kind, depth);
        return switch (kind) {
            case WHOLE ->
                pick(
                        left + pick(" + ", " - ", " * ") + value(kind, depth),
                        left + " % " + pick("2", "3", "-5"),
                        "-(" + left + ")",
                        "CAST(" + condition(depth) + " AS bigint)");
            case DECIMAL ->
                pick(
                        left + pick(" + ", " - ", " * ") + value(random.nextBoolean() ? kind : Kind.WHOLE, 0),
                        "(" + left + " - " + value(kind, depth) + ")",
                        "m % 0.75",
                        "CAST(" + value(Kind.WHOLE, depth) + " AS decimal(12,3))");
            case DOUBLE ->
                pick(
                        left + pick(" + ", " - ", " * ") + value(kind, depth),
                        "(" + value(Kind.WHOLE, depth) + ") / " + pick("2", "3", "-7"),
                        "CASE WHEN i <> 0 THEN (" + left + ") / i END",
                        "CAST(m AS double)");
            case STRING ->
                pick(left + " || " + value(kind, depth), "CAST(" + pick("i", "m", "b", "day") + " AS varchar)");
            case INSTANT -> "CAST(" + left + " AS " + pick("date", "timestamp") + ")";
            case BOOLEAN -> "(" + condition(depth) + ")";
        };
    }

    /** A function's call, in which # stands for a string, @ for a date or timestamp and ? for a value of the kind. */
    private String call(Kind kind, int depth) {
        String unit = pick("year", "quarter", "month", "week", "day", "hour", "second", "millisecond");
        String form = switch (kind) {
            case WHOLE ->
                pick(
                        "length(#)",
                        "position(t IN (#))",
                        "abs(?)",
                        "sign(m)",
                        "mod(?, 3)",
                        "year(@)",
                        "quarter(@)",
                        "month(@)",
                        "week(@)",
                        "day(@)",
                        "hour(@)",
                        "minute(@)",
                        "second(@)");
            case DECIMAL -> pick("abs(?)", "round(?)", "round(?, 1)", "floor(?)", "ceil(?)");
            case DOUBLE -> pick("abs(?)", "round(?)", "floor(?)", "ceil(?)", "sqrt(abs(?))", "power(i, 2)");
            case STRING ->
                pick(
                        "upper(#)",
                        "lower(upper(#))",
                        "trim(#, 'aé')",
                        "ltrim(#, t)",
                        "rtrim(#, t)",
                        "left(#, i)",
                        "right(#, n)",
                        "substring(#, abs(i) + 1)",
                        "substring(#, 2, abs(n))",
                        "replace(#, t, s)",
                        "concat(#, i, t)",
                        "concat_ws(t, #, s, NULL)",
                        "lpad(left(#, 3), 5, 'é.')",
                        "rpad(left(#, 4), 4, 'b')",
                        "split(#, 'a')[" + pick("1", "2", "-1") + "]");
            case INSTANT ->
                pick(
                        "date_trunc('" + unit + "', @)",
                        "(@" + pick(" + ", " - ") + "INTERVAL '" + whole() + " " + unit + "')");
            case BOOLEAN -> pick("starts_with(#, t)", "ends_with(#, t)");
        };
        if (form.contains("#")) {
            return form.replace("#", value(Kind.STRING, depth));
        }
        return form.contains("@")
                ? form.replace("@", value(Kind.INSTANT, depth))
                : form.replace("?", value(kind, depth));
    }

    private String column(Kind kind) {
        return switch (kind) {
            case WHOLE -> pick("i", "n");
            case DECIMAL -> pick("m", "w");
            case DOUBLE -> "d";
            case STRING -> pick("s", "t");
            case INSTANT -> pick("day", "ts");
            case BOOLEAN -> "b";
        };
    }

    private String literal(Kind kind) {
        return switch (kind) {
            case WHOLE -> whole();
            case DECIMAL -> quarter();
            case DOUBLE -> "CAST(" + quarter() + " AS double)";
            case STRING -> "'" + text() + "'";
            case INSTANT -> pick("DATE '" + date() + "'", "TIMESTAMP '" + timestamp() + "'");
            case BOOLEAN -> pick("TRUE", "FALSE");
        };
    }

    private String pattern() {
        return pick(
                "t", "'" + join(5, "%", "%", "_", "a", "b", "é") + "'", "'" + join(3, "%", "!%", "a") + "' ESCAPE '!'");
    }

    private String text() {
        return join(4, "a", "a", "b", "é", "😀", "%", "\\");
    }

    private String whole() {
        return Integer.toString(random.nextInt(9) - 4);
    }

    private String quarter() {
        return Double.toString((random.nextInt(25) - 12) / 4.0);
    }

    private String date() {
        return pick("1969-12-31", "1970-01-01", "2024-02-29");
    }

    private String timestamp() {
        return date() + pick(" 00:00:00", " 12:00:00.5", " 23:59:59.999999");
    }

    private Kind anyKind() {
        return Kind.values()[random.nextInt(Kind.values().length)];
    }

    private String join(int most, String... parts) {
        return Stream.generate(() -> pick(parts))
                .limit(random.nextInt(most + 1))
                .collect(joining());
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
