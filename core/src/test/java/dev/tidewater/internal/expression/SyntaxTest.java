package dev.tidewater.internal.expression;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.PipelineException;
import dev.tidewater.internal.transform.Table;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SyntaxTest {
    private final Table table = Table.of("a int, b boolean, s string, d date", "1|true|x|2024-01-01");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "key",
                "value",
                "offset",
                "partition",
                "timestamp",
                "topic",
                "headers",
                "user",
                "date",
                "time",
                "order",
                "group",
                "select",
                "from",
                "end",
                "escape",
                "interval",
                "current_date",
                "cast",
                "x1",
                "größe"
            })
    void wordsThatOtherDialectsReserveAreNames(String name) {
        Table named = Table.of("`" + name + "` int", "1");

        assertThat(named.compute("CASE WHEN # IN (#) AND # IS NOT NULL THEN # END + -#".replace("#", name)))
                .isEqualTo("0");
        assertThat(named.select(name + " AS " + name)).hasToString("1");
    }

    @Test
    void quotedNamesMayHoldAnything() {
        Table odd = Table.of("`a.b` int, `say \"hi\"` int, `and` int", "1|2|3");

        assertThat(odd.compute("\"a.b\" + \"say \"\"hi\"\"\" /* sum */ + `and` -- all\n"))
                .isEqualTo("6");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            nope > 1; no column 'nope' among [a, b, s, d]
            a.x > 1; not a struct
            a = 'x'; column 'a' (int) cannot be compared with "x" (string)
            a IN (1, 'x'); cannot be compared
            d > '2024-02-30'; which is not a date
            d > 5; cannot be compared
            s + 1; + takes numbers
            a LIKE 'x'; must be a string
            a AND b; must be a boolean
            coalesce(a, s); no common type
            coalesce(); cannot take 0 arguments
            shout(s); no function 'shout'
            upper(a); argument 1 of upper must be a string
            s[1]; must be a list or a map
            [1]; "[" at character 1
            split(s, s)[1); ")" at character 14
            (a]; "]" at character 3
            split(s, s)[0]; the first is 1
            split(s, s)[s]; must be a whole number
            split(s, s)[1].x; not a struct
            left(s, 1.5); must be a whole number
            round(a, a); must be a literal
            date_trunc(s, d); must be a string in quotes
            date_trunc('fortnight', d); no unit 'fortnight'
            from_epoch(a, 'weeks'); 'millis'
            d + INTERVAL '1 day 2 hours'; one whole number
            d + INTERVAL 1.5 DAY; one whole number
            a + INTERVAL 1 DAY; date or timestamp
            INTERVAL 1 DAY - d; can only be added
            date_format(d, 'YYYY-MM-dd'); yyyy-MM-dd HH:mm:ss
            date_format(d, 'yyyy-mm-dd'); yyyy-MM-dd HH:mm:ss
            date_format(d, '%Y'); yyyy-MM-dd HH:mm:ss
            to_date(s, 'yyyy-MM'); cannot give a date
            regexp_like(s, '('); pattern is not valid
            regexp_extract(s, 'x', 1); no group 1
            regexp_replace(s, 'x', '$1'); replacement is not valid
            regexp_replace(s, '(x)', '\\1'); written $1
            CAST(a AS timestamp); declare its unit
            CAST(d AS int); no cast from date to int
            CAST(300.5 AS int); does not fit
            CAST(a, s); CAST(value AS type)
            TRY_CAST(s AS int); try_cast
            coalesce(DISTINCT a); DISTINCT
            coalesce(a IGNORE NULLS); IGNORE
            coalesce(a) OVER (); over
            coalesce(a)(a); not supported
            coalesce((b, b)); not supported
            coalesce(*); not supported
            s ILIKE 'x'; "ILIKE" at character 3
            s LIKE BINARY 'x'; at character
            s LIKE 'x' ESCAPE 'ab'; one character
            s LIKE 'x!' ESCAPE '!'; ends in its escape
            a BETWEEN SYMMETRIC 1 AND 2; at character
            a IN (); one or more values
            a IN a; one or more values
            (a, a) = (1, 1); not supported
            a(+) = 1; not supported
            (a)(+) = 1; not supported
            1(+) = 1; not supported
            a IS 5; at character
            a::long; ":" at character 2
            a == 1; "==" at character 3
            a < > 1; not supported
            a = 1 b; "b" at character 7
            a = 0x1F; 0x1F
            s = E'x'; at character
            s = 'x; is not closed
            a > 1); ")" at character 6
            (a > 1; ends too soon
            a > 1e999; fits neither
            """)
    void whatIsNotUnderstoodIsRefusedByName(String expression, String cause) {
        assertThatThrownBy(() -> Formula.condition(expression, table.batch().schema()))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageStartingWith("Cannot use \"" + expression + "\": ")
                .message()
                .satisfies(message ->
                        assertThat(message.substring(expression.length() + 15)).containsIgnoringCase(cause));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(#)",
                "NOT (#)",
                "(b AND #)",
                "coalesce(#, b)",
                "CAST(# AS boolean)",
                "b IN (#)",
                "(#) IS NOT NULL",
                "CASE WHEN # THEN b END",
                "CASE WHEN b THEN # END",
                "CASE # WHEN b THEN b WHEN NULL THEN b END",
                "(#) BETWEEN b AND b"
            })
    void nestingWorksUpToTheLimitAndErrorsWithinItAreFound(String wrapper) {
        assertThat(table.compute(nest(wrapper, "b", Lexer.MAX_NESTING))).isEqualTo("true");
        assertThatThrownBy(() -> table.compute(nest(wrapper, "b +", Lexer.MAX_NESTING)))
                .isExactlyInstanceOf(PipelineException.class);
        assertThatThrownBy(() -> table.compute(nest(wrapper, "b", Lexer.MAX_NESTING + 1)))
                .hasMessageContaining("limit of 32");
    }

    @Test
    void longListsWorkAndEndlessChainsAreRefused() {
        String numbers = IntStream.range(0, 10_000).mapToObj(Integer::toString).collect(joining(","));

        assertThat(table.compute("a IN (" + numbers + ")")).isEqualTo("true");
        assertThat(table.compute("a = 0 OR ".repeat(1_000) + "b")).isEqualTo("true");
        assertThatThrownBy(() -> table.compute("a + ".repeat(10_000) + "a")).hasMessageContaining("limit of 200");
        assertThatThrownBy(() -> table.compute("a" + "[1]".repeat(10_000))).hasMessageContaining("limit of 32");
        assertThatThrownBy(() -> table.compute("NOT ".repeat(10_000) + "b")).hasMessageContaining("limit of 200");
        assertThatThrownBy(() -> table.compute(" ".repeat(Lexer.MAX_LENGTH) + "b"))
                .hasMessageContaining("limit of 1000000");
    }

    private static String nest(String wrapper, String innermost, int depth) {
        return depth == 0 ? innermost : wrapper.replace("#", nest(wrapper, innermost, depth - 1));
    }
}
