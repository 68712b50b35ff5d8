package dev.tidewater.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.internal.transform.Table;
import dev.tidewater.value.Schemas;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the comparison with DuckDB cannot cover: where dialects differ, the types of results, and faults. */
class FunctionsTest {
    private final Table table = Table.of(
            "s string, none string, n long, zero int, m decimal(5,2), x double, d date, ts timestamptz, ns timestamp_ns",
            "Straße 12|null|-9223372036854775808|0|999.95|2.675|2024-01-31|1969-12-31T23:59:58.5Z|2024-02-29T10:20:30.123456789");

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            upper(s); STRASSE 12; string
            lower('@AZ[az{'); @az[az{; string
            trim('  a b  ') || '.'; a b.; string
            length(CAST(s AS binary)); 10; int
            substring(s, -5, 2); ße; string
            substring(s, -11, 3); S; string
            right(s, n) || left(s, n) || '.'; .; string
            position('12', s); 8; int
            concat(none, 1, TRUE); 1true; string
            concat_ws(none, s); null; string
            concat_ws('-', '', none, 'a'); -a; string
            split('a.b.', '.'); [a, b, ]; list<string>
            split('aß', ''); [a, ß]; list<string>
            size(split('', ',')); 1; int
            lpad('7', 3, '0'); 007; string
            regexp_like(s, '\\d+$'); true; boolean
            regexp_extract(s, '(\\S+) (\\d)', 2); 1; string
            regexp_extract(s, 'z'); null; string
            regexp_replace(s, '(\\d)', '<$1>'); Straße <1><2>; string
            regexp_replace('😀a', 'x*', '-'); -😀-a-; string
            day_of_week(d) * 100 + day_of_year(d); 331; int
            hour(TIME '13:14:15') + hour(d) + second(ns); 43; int
            date_trunc('week', ts); 1969-12-29T00:00Z; timestamptz
            date_trunc('MILLIS', ns); 2024-02-29T10:20:30.123; timestamp_ns
            date_trunc('hour', d); 2024-01-31; date
            d + INTERVAL 1 MONTH; 2024-02-29; date
            INTERVAL '36 hours' + d; 2024-02-01T12:00; timestamp
            ts - interval '-1' nanosecond; 1969-12-31T23:59:58.500000001Z; timestamptz_ns
            date_add(d, -31); 2023-12-31; date
            date_add('years', 1, ns); 2025-02-28T10:20:30.123456789; timestamp_ns
            date_diff('month', d, ns); 1; long
            date_diff('month', d, DATE '2024-02-28'); 0; long
            date_diff('year', ns, ts); -54; long
            date_diff('day', ts, DATE '1970-01-01'); 0; long
            date_diff('hour', d, d + INTERVAL 2 DAYS); 48; long
            to_epoch(ts, 'seconds'); -2; long
            to_epoch(d, 'millis'); 1706659200000; long
            from_epoch(1706659200123, 'millis'); 2024-01-31T00:00:00.123Z; timestamptz
            from_epoch(x, 'seconds'); 1970-01-01T00:00:02.675Z; timestamptz
            from_epoch(1, 'days'); 1970-01-02; date
            to_date('31/01/2024', 'dd/MM/yyyy'); 2024-01-31; date
            to_date(ts); 1969-12-31; date
            to_timestamp('2024-01-31 01:00 +02', 'yyyy-MM-dd HH:mm X'); 2024-01-30T23:00Z; timestamptz
            date_format(ts, 'EEE d MMM yyyy HH:mm:ss.SSSX'); Wed 31 Dec 1969 23:59:58.500Z; string
            round(m, 1); 1000.0; decimal(5,1)
            round(m, -2); 1000; decimal(4,0)
            round(-25, -1); -30; int
            round(x, 2); 2.68; double
            round(CAST(-2.5 AS double)); -3.0; double
            floor(-m); -1000; decimal(4,0)
            ceil(x, 1); 2.7; double
            sign(n); -1; int
            log10(1000) + ln(1) + exp(zero); 4.0; double
            greatest(NULL, 1, m, 5); 999.95; decimal(5,2)
            least(none, s, 'T'); Straße 12; string
            nullif(zero, 0); null; int
            CASE WHEN zero > 0 THEN ln(zero) END; null; double
            """)
    void aFunctionGivesItsValueAndType(String expression, String value, String type) {
        assertThat(table.compute(expression)).isEqualTo(value);
        assertThat(table.typeOf(expression)).isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            abs(n); overflows long
            round(n, -1); overflows long
            sqrt(-x); sqrt(-2.675) is not defined
            ln(zero); is not defined
            power(zero, -1); is not defined
            exp(m); overflows double
            mod(1, zero); divides by zero
            substring(s, zero); no position 0
            substring(s, 1, n); length of
            split(s, ' ')[zero]; no position 0
            lpad(s, 3); longer than 3
            rpad(s, 20, ''); padding is empty
            rpad(s, 10001); not within
            to_date(s, 'dd/MM/yyyy'); which is not a date
            to_date('30/02/2024', 'dd/MM/yyyy'); which is not a date
            from_epoch(1706659200123, 'seconds'); as seconds
            to_epoch(DATE '2300-01-01', 'nanos'); overflows long
            ns + INTERVAL 300 YEARS; overflows timestamp_ns
            d + INTERVAL 9999999999 DAYS; overflows date
            date_add('month', n, d); overflows date
            regexp_like(lpad('', 60, 'a'), '(.*a){20}b'); limit of 100000000 steps
            """)
    void aFaultIsABadRecord(String expression, String cause) {
        assertThatThrownBy(() -> table.compute(expression))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll("events-0, offset 100", expression, cause);
    }

    @Test
    void elementsAreFoundByPlaceOrKeyAndAreNullWhereMissing() {
        Schema schema = Schemas.parse(
                "items list<struct<sku:string, sizes:list<int>>>, m map<string,int>, by map<long,string>");
        GenericRecord item =
                GenericRecord.create(schema.findType("items.element").asStructType());
        List<Column> columns = Columns.of(schema.asStruct());
        List<Object> items = Arrays.asList(item.copy("sku", "a", "sizes", List.of(7, 8)), null, item.copy("sku", "c"));
        JavaValues.append(columns.get(0), items);
        JavaValues.append(columns.get(1), Map.of("k", 1, "kk", 3));
        JavaValues.append(columns.get(2), Map.of(5L, "five"));
        columns.forEach(Column::appendNull);
        Table nested = Table.of(schema, columns);

        assertThat(nested.compute("items[1].sizes[-1] + 1")).isEqualTo("9,null");
        assertThat(nested.select("items[m['kk']].SKU AS a, items[2].sku AS b, items[4].sku AS c, items[-4].sku AS d"))
                .hasToString("c|null|null|null,null|null|null|null");
        assertThat(nested.select("m['k'] AS a, m['K'] AS b, by[5] AS c, size(m) AS d, (items)[1].sku IN ('a') AS e"))
                .hasToString("1|null|five|2|true,null|null|null|null|null");
        assertThatThrownBy(() -> nested.compute("m[1]")).hasMessageContaining("no common type");
    }
}
