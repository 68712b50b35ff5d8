package dev.tidewater.text;

import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.PipelineException;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.OutgrownSchemaException;
import dev.tidewater.value.Schemas;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InferredJsonTest {
    private final Learning nothing = Learning.of(Json.inferred());

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '#', textBlock = """
            1; -9223372036854775808; 9223372036854775807    | v long
            1; 9223372036854775808                          | v decimal(38,0)
            1.0                                             | v double
            1; 2.50; 0.30000000000000004; 1e-05; NaN        | v double
            1.7976931348623157E308; 4.9E-324; -Infinity     | v double
            9007199254740993; 2.5                           | v long, v_double double
            9007199254740993; 2.0                           | v long
            0.123456789012345678; 2.5; 7                    | v decimal(38,18)
            0.1234567890123456789012; 2.5                   | v double, v_json string
            true                                            | v boolean
            '007'; '7'; 'true'; ''                          | v string
            '2024-03-09'                                    | v date
            '2024-03-09 14:25:36'                           | v timestamp
            '2024-03-09T14:25:36.5\\u002B02:00'             | v timestamptz
            '2024-03-09T14:25:36.123456789Z'                | v string
            '2024-02-30'                                    | v string
            '2024-03-09T14:25:36Z'; '2024-03-09T14:25:36'   | v timestamp, v_timestamptz timestamptz
            '2024-03-09'; 'soon'                            | v string
            'x'; 1; true; {'a':1}                           | v struct<a:long>, v_boolean boolean, v_long long, v_string string
            [1, null, 2.5]; []                              | v list<double>
            [[], [1]]; [null]                               | v list<list<long>>
            [1]; ['x']; 2                                   | v long, v_list_long list<long>, v_list_string list<string>
            [1]; [2, 'x']                                   | v list<string>
            [{'a':1}, {'b':'x'}, {}]                        | v list<struct<a:long, b:string>>
            """)
    void valuesGetTheFewestColumnsThatHoldThemExactly(String values, String columns) {
        List<String> messages = List.of(values.split("; ")).stream()
                .map(value -> "{'v':" + value + "}")
                .toList();
        Learning learned = nothing.from(messages);

        assertThat(learned.columns()).isEqualTo(columns);
        messages.forEach(message -> assertThat(learned.row(message)).anyMatch(value -> value != null));
    }

    @Test
    void aValueThatItsColumnWouldChangeGoesToASibling() {
        Learning first = nothing.from("{'id':7,'at':'2024-03-09T14:25:36Z'}");
        Learning second = first.from("{'id':'007','at':'2024-03-09T14:25:36'}", "{'id':2.5,'at':'soon'}");

        assertThat(second.columns())
                .isEqualTo("id long, at timestamptz, id_double double, id_string string, at_string string");
        assertThat(second.row("{'id':'007'}")).containsExactly(null, null, null, "007", null);
        assertThat(second.row("{'id':2.5}")).containsExactly(null, null, 2.5, null, null);
        assertThat(second.row("{'id':3.0}")).containsExactly(3L, null, null, null, null);
        assertThat(second.row("{'at':'2024-03-09'}")).containsExactly(null, null, null, null, "2024-03-09");
        assertThat(second.row("{'at':'2024-03-09T14:25:36.0000001Z'}").get(4))
                .isEqualTo("2024-03-09T14:25:36.0000001Z");
        assertThat(second.row("{'at':'2024-03-09T16:25:36+02:00'}").get(1))
                .isEqualTo(OffsetDateTime.parse("2024-03-09T14:25:36Z"));
        assertThat(second.refusal("{'id':'a','id':1}")).isEqualTo("field 'id' is given twice");
    }

    @Test
    void aListStaysWholeAndAMixedOneKeepsEachElementAsJsonText() {
        Learning learned = nothing.from("{'v':[{'a':1}]}").from("{'v':[{'new':1}, '1', 1, null]}");

        assertThat(learned.columns()).isEqualTo("v list<struct<a:long>>, v_list_json list<string>");
        assertThat(learned.row("{'v':[{'a':1}, {'new':1}, '1', 1, null]}"))
                .containsExactly(null, asList("{\"a\":1}", "{\"new\":1}", "\"1\"", "1", null));
        assertThat(learned.row("{'v':[{'a':1}]}")).containsExactly(List.of(List.of(1L)), null);
    }

    @Test
    void fieldsAreAddedWithinStructsListsAndMapsWhereverTheParentWasNull() {
        Learning first = Learning.of(Json.inferred().asMap("m")).from("{'s':{'a':1},'l':[{'a':1}],'m':{'k':{'a':1}}}");
        Learning second = first.from(
                "{'s':null,'l':[null,{'b':{'c':true}}],'m':null}",
                "{'s':{'b':'x'},'l':null,'m':{'j':null,'k':{'b':[2]}}}");

        assertThat(second.columns())
                .isEqualTo("s struct<a:long, b:string>, l list<struct<a:long, b:struct<c:boolean>>>,"
                        + " m map<string,struct<a:long, b:list<long>>>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "[]", "{}", "[null, [], {}]", "{'a':null, 'b':{'c':[]}}"})
    void aFieldThatIsNullOrEmptyWaitsWithoutOutgrowingTheSchema(String empty) {
        Learning learned = nothing.from("{'id':1}");
        String message = "{'id':" + empty + ",'later':" + empty + "}";

        assertThat(nothing.from(message).text()).isEmpty();
        assertThat(learned.from(message)).isEqualTo(learned);
        assertThat(learned.row(message)).containsExactly((Object) null);
    }

    @Test
    void aMessageWithMoreThanIsKnownOutgrowsTheSchemaAndLeavesNoPartOfARow() {
        Decoder decoder = nothing.from("{'id':1,'l':[{'a':1}]}").format().decoder();

        assertThatThrownBy(() -> Rows.decode(decoder, Learning.json("{'id':1,'l':[{'a':1},{'b':2}]}")))
                .isInstanceOf(OutgrownSchemaException.class)
                .hasMessage("field 'l.element.b' has a value that no column holds yet");
        assertThat(decoder.columns()).allMatch(column -> column.size() == 0 && column.dataBytes() == 0);
    }

    @Test
    void newColumnsFollowTheirEarliestPlaceInAMessageAndThenTheirNames() {
        Learning learned = nothing.from("{'z':1,'y':1,'a':1}", "{'z':1,'x':1,'y':1,'a':1}");

        assertThat(learned.columns()).isEqualTo("z long, x long, y long, a long");
        assertThat(learned.from("{'first':1}").columns()).endsWith("a long, first long");
    }

    @Test
    void keysThatDifferOnlyInCaseKeepTheirValuesApart() {
        Learning learned = nothing.from("{'e':'trade'}").from("{'E':1}");

        assertThat(learned.columns()).isEqualTo("e string, E_2 long");
        assertThat(learned.row("{'E':1,'e':'trade'}")).containsExactly("trade", 1L);
    }

    @Test
    void aNameThatIsTakenOrEmptyIsMadeUpAndAKeyHasFirstClaim() {
        assertThat(nothing.from("{'a':1}", "{'a':'x','a_string':true}").columns())
                .isEqualTo("a long, a_string_2 string, a_string boolean");
        assertThat(nothing.from("{'a':1}", "{'a':'x'}")
                        .from("{'a_string':true}")
                        .columns())
                .isEqualTo("a long, a_string string, a_string_2 boolean");
        assertThat(nothing.from("{'a.b':1,'a':{'b':2},'':3}").columns())
                .isEqualTo("`a.b` long, a struct<b_2:long>, _ long");
        assertThat(nothing.from("{'l':[1]}").from("{'l.element':1}").columns())
                .isEqualTo("l list<long>, `l.element_2` long");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '#', textBlock = """
            [{'new':1}]             | which is not a JSON object
            7                       | which is not a JSON object
            {'new':1,'other':       | cut off
            {'new':1} {}            | text follows the object
            {'new':1,'new':2}       | field 'new' is given twice
            {'new':1,'n':1e400}     | .asText("n")
            """)
    void aBadMessageTeachesNothingAndIsRefusedWithItsOwnCause(String message, String cause) {
        assertThat(nothing.from(message).text()).isEmpty();
        assertThat(nothing.refusal(message)).contains(cause);
    }

    @Test
    void smallAndExponentNumbersGetLegalTypesAndOneOfOver38DigitsIsABadRecord() {
        String nines = "9".repeat(38);
        Learning learned = nothing.from("{'a':0.001,'b':1E+2,'c':" + nines + "}");

        assertThat(learned.columns()).isEqualTo("a double, b double, c decimal(38,0)");
        assertThat(learned.row("{'a':0.001,'b':1E+2,'c':" + nines + "}"))
                .containsExactly(0.001, 100.0, new BigDecimal(nines));
        assertThat(learned.refusal("{'c':9" + nines + "}")).contains("field 'c'", "more than the 38 digits");
    }

    @Test
    void theLearnedTextIsShortAndAStoredOneStaysReadable() throws Exception {
        String stored = "v1 id:l,tags:[s,geo:{lat:d},a~,b:z,id=id_string:s";

        assertThat(nothing.from("{'id':1,'tags':['x'],'geo':{'lat':1.5},'a,b':'2024-03-09T14:25Z'}")
                        .from("{'id':''}")
                        .text())
                .isEqualTo(stored);
        assertThat(Schemas.describe(
                        Rows.serialized(Json.inferred().knowing(stored)).schema()))
                .isEqualTo("id long, tags list<string>, geo struct<lat:double>, `a,b` timestamptz, id_string string");
        assertThatThrownBy(() -> Json.inferred().learner("v2 id:l"))
                .isInstanceOf(PipelineException.class)
                .hasMessageContaining("a later version");
    }

    @Test
    void writingIsRefusedWithTheFormatToUse() {
        assertThatThrownBy(() -> Json.inferred().encoder(Schemas.parse("id long")))
                .hasMessageContaining("Json.allColumns()");
        assertThatThrownBy(() -> Json.inferred().encoderFor(Schemas.parse("id long")))
                .hasMessageContaining("Json.allColumns()");
    }
}
