package dev.tidewater.jsonschema;

import static dev.tidewater.jsonschema.Rows.bytes;
import static dev.tidewater.jsonschema.Rows.converted;
import static dev.tidewater.jsonschema.Rows.holding;
import static dev.tidewater.jsonschema.Rows.json;
import static dev.tidewater.jsonschema.Rows.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.text.Json;
import dev.tidewater.value.Schemas;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonSchemaTest {
    private static final SchemaRegistry VALIDATOR =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'boolean'}                                      | boolean       | true
            {'type':'integer'}                                      | long          | -9223372036854775808
            {'type':'integer','format':'int32'}                     | int           | 7
            {'type':'integer','maximum':18446744073709551615}       | decimal(38,0) | 18446744073709551615
            {'type':'number'}                                       | double        | 0.30000000000000004
            {'type':'number','format':'float'}                      | float         | 1.5
            {'type':'number','multipleOf':0.01}                     | decimal(38,2) | 12345678901234567.89
            {'type':['string','null']}                              | string        | null
            {'type':'string','format':'date-time'}                  | timestamptz   | '2025-06-09T14:25:36.123456Z'
            {'type':'string','format':'date-time-local'}            | timestamp     | '2025-06-09T14:25:36.123456'
            {'type':'string','format':'date'}                       | date          | '2025-06-09'
            {'type':'string','format':'time'}                       | string        | '14:25:36+02:00'
            {'type':'string','format':'time-local'}                 | time          | '14:25:36.123456'
            {'type':'string','format':'uuid'}                       | uuid          | '123e4567-e89b-12d3-a456-426614174000'
            {'type':'string','contentEncoding':'base64'}            | binary        | 'AAEC'
            {'type':'integer','title':'org.apache.kafka.connect.data.Timestamp'} | timestamptz | 1749479136123
            {'enum':['a','b',null]}                                 | string        | 'a'
            {'enum':[1,2]}                                          | long          | 2
            {'enum':[1,'1']}                                        | string        | '1'
            {'type':['integer','string']}                           | string        | '7'
            {'type':['integer','number']}                           | double        | 1.5
            {'oneOf':[{'type':'null'},{'type':'integer'}]}          | long          | null
            {'anyOf':[{'type':'string','format':'date'},{'type':'string'}]}   | string | 'soon'
            {'allOf':[{'type':'number'},{'multipleOf':0.5}]}        | decimal(38,1) | 1.5
            {'allOf':[{'type':'number'},{'type':'integer'}]}        | long          | 1
            true                                                    | string        | {'a':[1,'x',1e400]}
            {'type':'object'}                                       | string        | {'a':1}
            {'type':'object','additionalProperties':false}          | string        | {}
            {'$ref':'#'}                                            | string        | {'v':{}}
            {'type':'array'}                                        | list<string>  | [1,'1',null]
            {'type':'array','items':{'type':'integer'}}             | list<long not null>          | [1,2]
            {'type':'array','prefixItems':[{'type':'string'},{'type':'integer'}]} | list<string not null> | ['a',1]
            {'type':'object','additionalProperties':{'type':'integer'}}           | map<string,long not null> | {'a':1}
            {'type':'object','patternProperties':{'^x':{'type':'integer'}}}       | map<string,long not null> | {'x':1}
            {'properties':{'a':{'type':'integer'}},'additionalProperties':{'type':'string'}} | string | {'a':1,'b':'x'}
            {'properties':{'a':{'type':'integer'},'b':{'type':'integer'}},'required':['b']}  | struct<a:long, b:long not null> | {'b':1}
            {'properties':{'a':{'type':'integer'}}}                 | struct<a:long>  | {}
            {'allOf':[{'properties':{'a':{'type':'integer'}}},{'properties':{'b':{'type':'boolean'}}}]} | struct<a:long, b:boolean> | {'a':1,'b':true}
            {'oneOf':[{'properties':{'k':{'const':'a'},'a':{'type':'integer'}},'required':['k','a']},{'properties':{'k':{'const':'b'},'b':{'type':'boolean'}},'required':['k']}]} | struct<k:string not null, a:long, b:boolean> | {'k':'b','b':true}
            {'properties':{'a':{'type':'integer'}},'if':{'required':['a']},'then':{'properties':{'b':{'type':'boolean'}}}} | struct<a:long, b:boolean> | {'a':1,'b':true}
            """)
    void aValueGetsItsTypeAndIsWrittenAsItCame(String schema, String type, String value) {
        JsonSchema format = holding(schema);
        String message = json("{'v':" + value + "}");

        String written = new String(converted(format, bytes(message), format), UTF_8);

        assertThat(Schemas.describe(format.schema())).isEqualTo("v " + type);
        assertThat(written).isEqualTo(message);
        assertThat(VALIDATOR
                        .getSchema(json("{'type':'object','properties':{'v':" + schema + "}}"))
                        .validate(written, InputFormat.JSON))
                .isEmpty();
    }

    @Test
    void aNumberNeverLosesDigitsInSilence() {
        JsonSchema format = holding("{'type':'number'}");
        byte[] precise = bytes("{'v':0.12345678901234567891}");
        JsonSchema asText = format.with(JsonSchema.Option.NUMBERS_AS_TEXT);

        assertThat(row(format, bytes("{'v':100000000000000000000}"))).containsExactly(1e20);
        assertThat(row(format, bytes("{'v':9007199254740992}"))).containsExactly(0x1p53);
        assertThatThrownBy(() -> row(format, bytes("{'v':9007199254740993}")))
                .hasMessage("field 'v' is \"9007199254740993\", which has more digits than a double keeps");
        assertThatThrownBy(() -> row(format, precise)).isInstanceOf(BadRecordException.class);
        assertThatThrownBy(() -> row(format, bytes("{'v':' 0.12345678901234567891'}")))
                .isInstanceOf(BadRecordException.class);
        assertThat(converted(asText, precise, asText)).isEqualTo(precise);
        assertThat(converted(Json.of("v decimal(30,20)"), precise, format)).isEqualTo(precise);
    }

    @Test
    void neitherNullNorAbsenceBecomesTheDefault() {
        JsonSchema format = holding("{'type':'integer','nullable':true,'default':5}");

        assertThat(row(format, bytes("{'v':null}"))).containsOnlyNulls();
        assertThat(converted(format, bytes("{}"), format)).isEqualTo(bytes("{'v':null}"));
    }

    @Test
    void nanosecondsAreReadIfAskedForAndAlwaysWritten() {
        JsonSchema format = holding("{'type':'string','format':'date-time'}");
        byte[] message = bytes("{'v':'2025-06-09T14:25:36.123456789Z'}");

        assertThat(converted(format.with(JsonSchema.Option.NANOSECONDS), message, format))
                .isEqualTo(message);
    }

    @Test
    void aColumnOfJsonTextMustHoldOneValue() {
        assertThatThrownBy(() -> converted(Json.of("v string"), bytes("{'v':'1,\\'w\\':2'}"), holding("true")))
                .hasMessageContainingAll("field 'v'", "not JSON text");
    }

    @Test
    void aMessageThatIsNoObjectIsOneColumn() {
        JsonSchema counts = JsonSchema.of(json("{'type':'object','additionalProperties':{'type':'integer'}}"));
        JsonSchema id = JsonSchema.of(json("{'type':'integer'}"));
        Format key = id.projectedTo(Schemas.parse("id int")).orElseThrow();

        assertThat(row(counts, bytes("{'a':1}"))).containsExactly(Map.of("a", 1L));
        assertThat(converted(key, bytes(" 7"), id)).isEqualTo(bytes("7"));
        assertThatThrownBy(() -> row(id, bytes("7,'more':8"))).hasMessageContaining("text follows the value");
    }

    @Test
    void referencesAreFollowedByPointerAnchorAndRelativeUrl() {
        String order = json("""
                {'$id':'https://example.com/shop/order.json','properties':{
                  'a':{'$ref':'#/$defs/a~1b%20c'}, 'b':{'$ref':'#flag'}, 'c':{'$ref':'../money.json#/definitions/sum'}},
                 '$defs':{'a/b c':{'type':'integer'}, 'f':{'$anchor':'flag','type':'boolean'}}}""");
        String money = json("{'definitions':{'sum':{'$ref':'#/definitions/n'},'n':{'type':'number'}}}");

        JsonSchema orders = JsonSchema.of(order, Map.of("https://example.com/money.json", money));

        assertThat(Schemas.describe(orders.schema())).isEqualTo("a long, b boolean, c double");
        assertThatThrownBy(() -> JsonSchema.of(order))
                .hasMessageStartingWith("The schema at #/properties/c refers to '../money.json#/definitions/sum'");
    }

    @Test
    void aBadOrHugeSchemaIsRefusedAtOnce() {
        String doubling = IntStream.range(0, 40)
                .mapToObj(i -> "'d%s':{'properties':{'a':{'$ref':'#/d%s'},'b':{'$ref':'#/d%2$s'}}}".formatted(i, i + 1))
                .collect(Collectors.joining(",", "{'$ref':'#/d0','d40':true,", "}"));

        assertThatThrownBy(() -> JsonSchema.of(json(doubling))).hasMessageContaining("over 200000 parts");
        assertThatThrownBy(() -> JsonSchema.of("{\n\"type\" 1}")).hasMessageContaining("not valid JSON at line 2");
        assertThatThrownBy(() -> holding("{'type':'int'}"))
                .hasMessage("The schema at #/properties/v/type is 'int', which is not a type of JSON Schema");
        assertThatThrownBy(() -> JsonSchema.of("[".repeat(100_000))).isInstanceOf(IllegalArgumentException.class);
    }
}
