package dev.tidewater.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.internal.transform.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each line is a schema, its rows with commas between them, an expression, and what comes of it. */
class ValuesTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            a boolean; true,false,null; a AND NULL; null,false,null
            a boolean; true,false,null; a OR NULL; true,null,null
            a boolean; true,false,null; NOT a; false,true,null
            a boolean; true,false,null; a IS NOT FALSE; true,false,true
            a int; 1,2,null; a IS DISTINCT FROM 1; false,true,true
            a int; 1,null; a IS NOT DISTINCT FROM NULL; false,true
            a int; 1,2,null; a IN (1, NULL); true,null,null
            a int; 1,2,null; a NOT IN (1, NULL); false,null,null
            a int; 1,2,null; a NOT IN (1.5, 2.0, 9999999999); true,false,null
            a int; 1,5,null; a + 1 NOT BETWEEN 2 AND 3; false,true,null
            a int; 1,2,null; CASE a + 0 WHEN 1 THEN 'x' WHEN NULL THEN 'y' END; x,null,null
            a int; 1,2; CASE -a WHEN -1 THEN 'x' END; x,null
            a int; 1,null; coalesce(NULL, a, 2.5); 1.0,2.5
            a int; 1,null; 'id-' || a; id-1,null
            a int; 1; 'it''s \\' || '\\n'; it's \\\\n
            """)
    void followsSqlLogic(String schema, String rows, String expression, String expected) {
        assertThat(table(schema, rows).compute(expression)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            f float; 0.1,0.2; f = 0.1; true,false
            f float; 0.1,0.2; f > 0.1; false,true
            f float; 0.1,0.2; f IN (0.1, 7); true,false
            f float; 16777216; f < 16777217; true
            f float; 1e38,Infinity; f > 1e300; false,true
            f float, m decimal(3,1); 0.1|0.1,0.1|0.2; f = m; true,false
            d double, m decimal(20,19); 0.1|0.1,0.1|0.1000000000000000001; d = m; true,false
            d double; 9007199254740992; d = 9007199254740993; false
            d double, n long; 9007199254740992|9007199254740993; n > d; true
            d double, n long; 9223372036854775808|9223372036854775807; d > n; true
            n long; 9007199254740993; n = 9007199254740992.0; false
            n long; 0,1; n > 0.5; false,true
            n long; 0,-1; -0.5 < n; true,false
            n int; -2147483648,2147483647; n > -1e30 AND n < 1e300; true,true
            n long; -9223372036854775808; n = -9223372036854775808; true
            n long, m decimal(38,20); 9223372036854775807|1.5,1|1; n > m; true,false
            d double; NaN,Infinity; d = d AND d > 1e308; true,true
            d double; -0.0; d = 0 AND d IN (0) AND NOT d < 0; true
            s string; z,é,😀; s > 'ｚ'; false,false,true
            t timestamptz; 2024-01-01T00:00:00Z; t = '2024-01-01 02:00:00+02' AND t = '2024-01-01'; true
            t timestamp; 2024-01-01T00:00:01; t > DATE '2024-01-01' AND t < TIMESTAMP '2024-01-01 00:00:02Z'; true
            t timestamp_ns; 2024-01-01T00:00:00.000000001; t = TIMESTAMP '2024-01-01 00:00:00.000000001'; true
            t timestamp_ns; 2024-01-01T00:00:00; t < DATE '9999-12-31'; true
            d date; 2024-02-29,2024-03-01; d IN ('2024-02-29'); true,false
            t time; 12:00:00; t > '11:59:59' AND t = TIME '12:00:00'; true
            u uuid; f79c3e09-677c-4bbd-a479-3f349cb785e7; u = 'F79C3E09-677C-4BBD-A479-3F349CB785E7'; true
            key binary; YWJj; key = 'abc'; true
            """)
    void comparesAcrossTypesWithoutLoss(String schema, String rows, String expression, String expected) {
        assertThat(table(schema, rows).compute(expression)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            a int; 7,-7; a / 2; 3.5,-3.5; double
            a int; 7,-7; a % 2; 1,-1; int
            a int, b long; 1|2; a + b * -3; -5; long
            a long; -9223372036854775807; a - 1; -9223372036854775808; long
            m decimal(9,2); 1.10; m * 1.5; 1.650; decimal(11,3)
            m decimal(9,2); 1.10; m + 1; 2.10; decimal(10,2)
            m decimal(9,2); 1.10; -m; -1.10; decimal(9,2)
            a long; 9223372036854775807,-1; a + 0.5; 9223372036854775807.5,-0.5; decimal(21,1)
            f float; 0.5; f * 0.5; 0.25; float
            f float, a int; 0.5|1; f + a; 1.5; double
            d double; NaN,Infinity; d + 1; NaN,Infinity; double
            s string; 7,1e3; CAST(s AS int); 7,1000; int
            d double; 0.1,2; CAST(d AS decimal(3,1)); 0.1,2.0; decimal(3,1)
            d double; 0.1; CAST(d AS float); 0.1; float
            d double; -9223372036854775808; CAST(d AS long); -9223372036854775808; long
            a int; 0,1; CAST(a > 0 AS decimal(2,1)); 0.0,1.0; decimal(2,1)
            a int; 0,1; CAST(a AS boolean); false,true; boolean
            t timestamptz; 1970-01-01T01:00:00+02:00; CAST(t AS date); 1969-12-31; date
            t timestamptz; 1970-01-01T01:00:00+02:00; CAST(t AS time); 23:00; time
            d date; 2024-02-29; CAST(d AS timestamptz); 2024-02-29T00:00Z; timestamptz
            key binary; YWJj; CAST(key AS string); abc; string
            """)
    void computesExactly(String schema, String rows, String expression, String expected, String type) {
        assertThat(table(schema, rows).compute(expression)).isEqualTo(expected);
        assertThat(table(schema, rows).typeOf(expression)).isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            a int; 1,2147483647; a + 1; 2147483647 + 1 overflows int
            a long; 1,-9223372036854775808; -a; overflows long
            a long; 1,4294967296; a * a; 4294967296 * 4294967296 overflows long
            m decimal(38,0); 1,1e37; m * 10; overflows decimal(38,0)
            d double; 1,1e308; d * 10; overflows double
            a int; 1,0; 5 / a; divides by zero
            m decimal(20,2); 1,0; 5 % m; divides by zero
            a long; 1,9007199254740993; a * CAST(1 AS double); 9007199254740993 does not fit double
            a long; 1,2147483648; CAST(a AS int); 2147483648 does not fit int
            a int; 1,16777217; CAST(a AS float); does not fit float
            d double; 1,1.5; CAST(d AS long); 1.5 does not fit long
            d double; 1,9223372036854775808; CAST(d AS long); does not fit long
            d double; 1,NaN; CAST(d AS int); NaN does not fit int
            d double; 1,0.123456789012; CAST(d AS float); does not fit float
            m decimal(9,3); 1.5,1.005; CAST(m AS decimal(9,2)); 1.005 does not fit decimal(9,2)
            m decimal(9,0); 9,10; CAST(m AS decimal(2,1)); 10 does not fit
            m decimal(20,19); 0.5,0.1234567890123456789; CAST(m AS double); does not fit double
            s string; 1,x; CAST(s AS int); the value is "x", which is not an int
            a int; 1,2; CAST(a AS boolean); neither 0 nor 1
            b binary; YWJj,/w==; CAST(b AS string); UTF-8
            d date; 2024-01-01,9999-01-01; CAST(d AS timestamp_ns); does not fit
            """)
    void valueThatWouldChangeIsABadRecord(String schema, String rows, String expression, String reason) {
        assertThatThrownBy(() -> table(schema, rows).compute(expression))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("events-0, offset 101", expression, reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            b <> 0 AND a / b > 1; false,true,null
            b = 0 OR a / b > 1; true,true,null
            NOT (b = 0 OR NOT (a > 0 AND a % b = 0)); false,true,null
            CASE WHEN b <> 0 THEN a / b ELSE 0 END; 0.0,2.0,0.0
            CASE WHEN b = 0 THEN 0 WHEN a / b > 1 THEN 1 END; 0,1,null
            coalesce(a, a % b); 4,4,null
            """)
    void rowsThatSqlWouldNotEvaluateNeverFail(String expression, String expected) {
        assertThat(table("a int, b int", "4|0,4|2,null|null").compute(expression))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            boolean; true,false
            long; -9223372036854775808,0
            float; 0.1,-0.0,NaN,1.4e-45,-Infinity
            double; 2e23,4.9e-324,0.30000000000000004
            decimal(38,10); 0.0000000001,-9999999999999999999999999999.9
            date; 0001-01-01,9999-12-31
            time; 00:00:00,23:59:59.000001
            timestamp; 2024-01-01T00:00:00,1969-12-31T23:59:59.999999
            timestamptz_ns; 2024-01-01T00:00:00.000000001Z
            uuid; f79c3e09-677c-4bbd-a479-3f349cb785e7
            """)
    void castToStringReadsBackAsTheSameValue(String type, String rows) {
        Table values = table("v " + type, rows);

        assertThat(values.compute("CAST(CAST(v AS string) AS " + type + ")")).isEqualTo(values.toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            é,ab,😀; s LIKE '_'; true,false,true
            aabaaab,aabaab; s LIKE '%aaab%'; true,false
            a,aa; s LIKE 'a%a'; false,true
            x😀b,b; s LIKE '%_b'; true,false
            5%,55; s LIKE '5!%' ESCAPE '!' AND TRUE; true,false
            a\\b,a%; s NOT LIKE 'a\\%'; false,true
            a%,b%,null; 'ab' LIKE s; true,false,null
            """)
    void likeMatchesCharacters(String rows, String expression, String expected) {
        assertThat(table("s string", rows).compute(expression)).isEqualTo(expected);
    }

    @Test
    void likeCopesWithLongRepetitiveText() {
        Table text = Table.of("s string", "a".repeat(2_000_000));

        assertThat(text.compute("s LIKE '" + "%a".repeat(200) + "%b%'")).isEqualTo("false");
        assertThat(text.compute("s LIKE '%" + "a".repeat(500_000) + "b%'")).isEqualTo("false");
    }

    private static Table table(String schema, String rows) {
        return Table.of(schema, rows.split(","));
    }
}
