package dev.tidewater.text;

import static dev.tidewater.text.Rows.decode;
import static dev.tidewater.text.Rows.lastRow;
import static dev.tidewater.text.Rows.refusal;
import static dev.tidewater.text.Rows.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Format;
import dev.tidewater.spi.Decoder;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            long                 | 9007199254740995                      | 9007199254740995
            int                  | 2.50e1                                | 25
            int                  | "7"                                   | 7
            int                  | "\\u0037"                             | 7
            int                  | null                                  | null
            double               | -Infinity                             | -Infinity
            double               | NaN                                   | NaN
            decimal(9,2)         | "19.9"                                | 19.90
            boolean              | True                                  | true
            boolean              | "0"                                   | false
            timestamptz          | "2031-07-01T08:09:10\\u002B02:00"     | 2031-07-01T06:09:10Z
            date                 | "2031-07-01"                          | 2031-07-01
            string               | 2.50                                  | 2.50
            string               | false                                 | false
            string               | [1, {"a": "\\n"}]                     | [1, {"a": "\\n"}]
            string               | "\\ud83c\\udf0a 🌊 \\u00DF\\u6771\\/" | 🌊 🌊 ß東/
            struct<a:int, b:int> | {"b":2}                               | [null, 2]
            struct<a:int not null>| null                                 | null
            list<list<int>>      | [[],null,[1,null]]                    | [[], null, [1, null]]
            map<string,int>      | {"k":1,"K":null,"":3}                 | {k=1, K=null, =3}
            map<date,boolean>    | {"2031-07-01":true}                   | {2031-07-01=true}
            """)
    void readsAValue(String type, String json, String value) {
        assertThat(row(Json.of("v " + type), "{\"v\":" + json + "}")).hasToString("[" + value + "]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            decimal(9,2)          | "12,50"             | field 'v' is "12,50", which is not a decimal(9,2)
            int                   | true                | field 'v' is "true", which is not an int
            int                   | ""                  | which is not an int
            int                   | 007                 | leading zero
            double                | 1.                  | expected a digit
            int not null          | null                | field 'v' is null, but is declared not null
            struct<a:int not null>| {}                  | field 'v.a' is missing
            list<int not null>    | [1,null]            | field 'v.element' is null
            list<int>             | 1                   | a list<int> needs an array
            list<int>             | [1,]                | expected a value
            struct<a:int>         | "{}"                | a struct<a:int> needs an object
            struct<a:int>         | {"a":1,"a":1}       | field 'v.a' is given twice
            struct<a:int>         | {"a":null,"\\u0061":1} | field 'v.a' is given twice
            map<string,int>       | {"a":1,"b":2,"a":3} | entry 3 repeats a key, "a"
            map<int,int>          | {"1":1,"1.0":2}     | repeats a key
            map<int,int>          | {"one":1}           | field 'v.key' is "one"
            binary                | 1234                | needs a string
            string                | "\\ud83c"           | field 'v' is not valid JSON at byte 7
            string                | "\\udf0a\\ud83c"    | surrogate
            string                | "\\x41"             | must start an escape
            string                | "a\tb"              | control character
            string                | 'a'                 | expected a value
            timestamptz           | 1700000000          | Add .epoch("v", unit)
            list<date>            | ["1/2/2031"]        | add .pattern("v.element", ...)
            """)
    void refusesAValue(String type, String json, String reason) {
        assertThat(refusal(Json.of("v " + type), "{\"v\":" + json + "}")).contains(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ~ ~               | the message is empty
            null              | not a JSON object
            [{"v":1}]         | It is an array
            "{}"              | serialized twice
            {"v":1}{"v":2}    | text follows the object
            {"v":1            | cut off after byte 6
            {"v":1,}          | expected a key
            {v:1}             | expected a key
            {"v" 1}           | expected ':'
            {"x":[1},"v":1}   | at byte 8
            {"x":tru,"v":1}   | expected a value
            """)
    void refusesWhatIsNotOneObject(String message, String reason) {
        assertThat(refusal(Json.of("v int"), message)).contains(reason);
    }

    @Test
    void ignoresAByteOrderMarkAndWhiteSpace() {
        assertThat(row(Json.of("v int"), "\uFEFF\r\n{ \"v\"\t:\n5 }\n")).containsExactly(5);
    }

    @Test
    void namesOtherEncodings() {
        Json json = Json.of("v string");
        assertThat(refusal(json, "{\"v\":\"Zoë\"}".getBytes(ISO_8859_1))).contains("field 'v'", "UTF-8", "\\xEB");
        assertThat(refusal(json, "{\"x\":\"Zoë\"}".getBytes(ISO_8859_1))).contains("UTF-8");
        assertThat(refusal(json, "{}".getBytes(UTF_16))).contains("UTF-16");
        assertThat(refusal(json, "\0\0\0\0\7{}")).contains("schema registry");
    }

    @Test
    void aKeyThatMatchesExactlyWinsInEitherOrder() {
        Json json = Json.of("e string, t long");
        for (String message : List.of(
                "{\"e\":\"trade\",\"E\":1,\"t\":2,\"T\":\"x\"}", "{\"E\":1,\"e\":\"trade\",\"T\":\"x\",\"t\":2}")) {
            assertThat(row(json, message)).containsExactly("trade", 2L);
            assertThat(decode(json.decoder(), message).skippedFields()).isEqualTo(2);
        }
    }

    @Test
    void textThatOnceOpenedAnObjectCannotStandBetweenMembers() {
        Decoder decoder = Json.of("a int, b int").decoder();
        decode(decoder, "{\"b\":2,\"a\":1}");
        decode(decoder, "{\"a\":1,\"b\":2}");
        assertThatThrownBy(() -> decode(decoder, "{\"a\":1{\"b\":2}")).hasMessageContaining("expected ',' or '}'");
        assertThat(lastRow(decode(decoder, "{\"b\":4,\"a\":3}"))).containsExactly(3, 4);
    }

    @Test
    void aKeyInAnotherCaseMatchesWhereOnlyOneFieldCanBeMeant() {
        Decoder decoder = decode(Json.of("größe struct<id:int>").decoder(), "{\"GRÖßE\":{\"Id\":1}}");
        assertThat(lastRow(decoder)).containsExactly(List.of(1));
        assertThat(decoder.skippedFields()).isZero();
        assertThat(refusal(Json.of("id int"), "{\"Id\":1,\"ID\":2}")).contains("given twice");
        assertThat(refusal(Json.of("id int, ID int"), "{\"Id\":1}")).contains("could mean 'id' or 'ID'");
    }

    @Test
    void keysThatDifferOnlyFarFromTheirStartAreToldApart() {
        String stem = "k".repeat(40);
        Decoder decoder = Json.of(stem + "a" + stem + " int, " + stem + "b" + stem + " int")
                .decoder();
        assertThat(lastRow(decode(decoder, "{\"" + stem + "a" + stem + "\":1}")))
                .containsExactly(1, null);
        assertThat(lastRow(decode(decoder, "{\"" + stem + "b" + stem + "\":2}")))
                .containsExactly(null, 2);
    }

    @Test
    void countsSkippedFieldsAndNamesEachOnceForAllDecoders() {
        Json json = Json.of("v struct<a:int>");
        String message = "{\"extra\":{\"a\":1,\"a\":2},\"v\":{\"inner\":NaN}}";
        Decoder decoder = json.decoder();
        List<String> log = logOf(() -> {
            decode(decode(decoder, message), message);
            decode(json.decoder(), message);
        });
        assertThat(log).hasSize(2);
        assertThat(log.get(0)).contains("\"extra\"");
        assertThat(log.get(1)).contains("\"inner\" of 'v'");
        assertThat(decoder.skippedFields()).isEqualTo(4);
        decoder.clear();
        assertThat(decoder.skippedFields()).isZero();
        assertThat(decoder.columns().get(0).size()).isZero();
    }

    @Test
    void endlessNewKeysFillNeitherTheLogNorTheKeyTable() {
        Decoder decoder = Json.of("v int").decoder();
        List<String> log = logOf(() -> {
            for (int i = 0; i < 3000; i++) {
                decode(decoder, "{\"k" + i + "\":0,\"" + (i < 2000 ? "v" : "V") + "\":" + i + "}");
                assertThat(lastRow(decoder)).containsExactly(i);
            }
        });
        assertThat(log).hasSize(100).last().asString().contains("counted, but not named");
        assertThat(decoder.skippedFields()).isEqualTo(3000);
    }

    @Test
    void readsDeclaredUnitsAndPatternsAtAnyDepthAfterSerialization() throws Exception {
        Json declared = Json.of("ts timestamptz, l list<struct<d:date>>, m map<date,timestamp>")
                .epoch("TS", MILLIS)
                .pattern("l.d", "dd/MM/yyyy")
                .epoch("m.key", DAYS)
                .epoch("m.value", SECONDS);
        Format json = Rows.serialized(declared);
        assertThat(row(json, "{\"ts\":1500,\"l\":[{\"d\":\"01/02/2031\"}],\"m\":{\"1\":\"60\"}}"))
                .hasToString("[1970-01-01T00:00:01.500Z, [[2031-02-01]], {1970-01-02=1970-01-01T00:01}]");
        assertThat(json.toString()).startsWith("Json(ts timestamptz, ").contains(".epoch(\"TS\", MILLIS)");
    }

    @Test
    void refusesWrongDeclarationsBeforeAnyMessage() {
        Json json = Json.of("ts timestamptz, n long");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> json.epoch("when", MILLIS))
                .withMessageContaining("no such field");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> json.epoch("n", MILLIS))
                .withMessageContaining("long is not a date");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> json.epoch("ts", DAYS))
                .withMessageContaining("but is DAYS");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Json.of("m map<list<int>,int>"))
                .withMessageContaining("keys");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Json.of(new Schema(Types.NestedField.optional(1, "v", Types.VariantType.get()))))
                .withMessageContaining("Field 'v' is a variant");
    }

    private static List<String> logOf(Runnable work) {
        PrintStream before = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            work.run();
        } finally {
            System.setErr(before);
        }
        return log.toString(UTF_8).lines().toList();
    }
}
