package dev.tidewater.debezium;

import static dev.tidewater.debezium.Topic.row;
import static dev.tidewater.debezium.Topic.upserting;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.OutgrownSchemaException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
    private static final String GONE = "__debezium_unavailable_value";
    private static final String ID = "{'type':'int32','field':'id'}";
    private static final String NAME = "{'type':'string','field':'name'}";
    private static final String PRICE = "{'type':'bytes','name':'org.apache.kafka.connect.data.Decimal',"
            + "'parameters':{'scale':'2','connect.decimal.precision':'9'},'field':'price'}";

    private final Topic topic = new Topic();

    @Test
    void anUpsertingSinkGetsEachKindOfChangeAndTheKey() {
        Format format = upserting(Debezium.json());
        sendOneOfEach();

        assertThat(topic.columns(format)).isEqualTo("id long not null, name string");
        assertThat(topic.taught(format).schema().identifierFieldNames()).containsExactly("id");
        assertThat(topic.read(format))
                .containsExactly(
                        row(1L, "a", "insert", null),
                        row(2L, "b", "insert", null),
                        row(2L, "c", "update", null),
                        row(2L, null, "delete", null),
                        row(3L, null, "delete", null),
                        row(null, null, "truncate", null));
    }

    @Test
    void anyOtherSinkGetsALogWhoseDeletesHaveTheOldValues() {
        sendOneOfEach();

        assertThat(topic.columns(Debezium.json())).isEqualTo("id long, name string");
        assertThat(topic.read(Debezium.json()))
                .hasSize(6)
                .contains(row(2L, "c", "delete", null), row(null, null, "truncate", null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            int16  |                                          | -7                            | int          | -7
            float  |                                          | 1.5                           | float        | 1.5
            int32  | io.debezium.time.Date                    | -1                            | date         | 1969-12-31
            int32  | io.debezium.time.Time                    | 1500                          | time         | 00:00:01.500
            int64  | io.debezium.time.MicroTime               | 1                             | time         | 00:00:00.000001
            int64  | io.debezium.time.NanoTime                | 2000                          | time         | 00:00:00.000002
            int64  | io.debezium.time.Timestamp               | 1000                          | timestamp    | 1970-01-01T00:00:01
            int64  | io.debezium.time.MicroTimestamp          | -1                            | timestamp    | 1969-12-31T23:59:59.999999
            int64  | io.debezium.time.NanoTimestamp           | 1                             | timestamp_ns | 1970-01-01T00:00:00.000000001
            string | io.debezium.time.ZonedTimestamp          | '2026-01-01T03:00:00+02:00'   | timestamptz  | 2026-01-01T01:00Z
            string | io.debezium.time.ZonedTime               | '03:00:00+02:00'              | string       | 03:00:00+02:00
            string | io.debezium.time.IsoDate                 | '2017-09-15Z'                 | date         | 2017-09-15
            string | io.debezium.time.IsoTime                 | '04:05:11.789Z'               | time         | 04:05:11.789
            string | io.debezium.time.IsoTimestamp            | '2019-07-09T02:28:57.123456Z' | timestamp    | 2019-07-09T02:28:57.123456
            int64  | io.debezium.time.MicroDuration           | 5                             | long         | 5
            int32  | org.apache.kafka.connect.data.Date       | 1                             | date         | 1970-01-02
            string | io.debezium.data.Json                    | '[1, 2]'                      | string       | [1, 2]
            bytes  | org.apache.kafka.connect.data.Decimal    | '/w=='                        | decimal(38,0) | -1
            bytes  | org.apache.kafka.connect.data.Decimal    | '1234'                        | decimal(38,0) | -2658824
            bytes  | org.apache.kafka.connect.data.Decimal    | 1234                          | decimal(38,0) | 1234
            bytes  | org.apache.kafka.connect.data.Decimal    | 'AQAAAAAAAAAA'                | decimal(38,0) | 18446744073709551616
            struct | io.debezium.data.VariableScaleDecimal    | {'scale':3,'value':'BNI='}    | string       | 1.234
            """)
    void anEmbeddedSchemaGivesTheTrueType(String type, String name, String json, String column, String value) {
        String field = "{'type':'" + type + "'," + (name == null ? "" : "'name':'" + name + "',") + "'field':'x'}";
        topic.send(null, withSchema(field, insert("{'x':" + json + "}")));

        assertThat(topic.columns(Debezium.json())).isEqualTo("x " + column);
        assertThat(topic.read(Debezium.json()).get(0).get(0)).hasToString(value);
    }

    @Test
    void logicalTypesAreFoundInListsAndInKeys() {
        String day = "{'type':'int32','name':'io.debezium.time.Date','field':'day'}";
        String key = "{'schema':{'type':'struct','fields':[" + day + "]},'payload':{'day':1}}";
        String fields = day + ",{'type':'array','items':" + PRICE + ",'field':'prices'}";
        topic.send(key, withSchema(fields, insert("{'day':1,'prices':['BNI=',null]}")))
                .send(key, null);

        assertThat(topic.read(upserting(Debezium.json())))
                .containsExactly(
                        row(LocalDate.of(1970, 1, 2), row(new BigDecimal("12.34"), null), "insert", null),
                        row(LocalDate.of(1970, 1, 2), null, "delete", null));
    }

    @Test
    void aMessageIsReadAlikeHoweverItIsSpacedAndOrdered() {
        String compact = withSchema(ID + "," + PRICE, insert("{'id':1,'price':'BNI='}"));
        int payload = compact.indexOf(",'payload'");
        topic.send(null, compact)
                .send(null, compact)
                .send(null, " " + compact.replace(":", " : ") + "\n")
                .send(
                        null,
                        "{" + compact.substring(payload + 1, compact.length() - 1) + "," + compact.substring(1, payload)
                                + "}");

        assertThat(topic.read(Debezium.json()))
                .isEqualTo(Collections.nCopies(4, row(1, new BigDecimal("12.34"), "insert", null)));
    }

    @Test
    void columnsGrowWithTheEmbeddedSchemasInAnyOrder() {
        topic.send(null, withSchema(ID, insert("{'id':1}")));
        Decoder narrow = topic.taught(Debezium.json()).decoder();
        topic.send(null, withSchema(ID.replace("32", "64") + "," + NAME, insert("{'id':5000000000,'name':'a'}")));

        assertThatThrownBy(() -> topic.messages.get(1).into(narrow)).isInstanceOf(OutgrownSchemaException.class);
        assertThat(topic.read(Debezium.json()))
                .containsExactly(row(1L, null, "insert", null), row(5_000_000_000L, "a", "insert", null));
        String learned = topic.teach(Debezium.json(), "");
        Collections.reverse(topic.messages);
        assertThat(topic.teach(Debezium.json(), ""))
                .isEqualTo(learned)
                .isEqualTo(topic.teach(Debezium.json(), learned));
    }

    @Test
    void aFormatThatKnowsNothingIsOutgrownByTheFirstRow() {
        topic.send("{'id':1}", insert("{'id':1}"))
                .send("{'id':1}", withSchema(ID, insert("{'id':1}")))
                .send("{'id':1}", null);

        for (Debezium format : List.of(Debezium.json(), Debezium.json().columns("id int"))) {
            Decoder decoder = upserting(format).decoder();
            for (Topic.Message message : topic.messages.subList(0, 2)) {
                assertThatThrownBy(() -> message.into(decoder)).isInstanceOf(OutgrownSchemaException.class);
            }
            assertThat(topic.messages.get(2).into(decoder)).isFalse();
        }
    }

    @Test
    void aColumnThatChangesItsTypeIsABadRecordUnlessDeclared() {
        topic.send(null, withSchema(ID, insert("{'id':1}")))
                .send(null, withSchema(ID.replace("int32", "string"), insert("{'id':'007'}")));

        assertBad(Debezium.json(), "field 'id' is of type string here", "columns(...)");
        assertThat(topic.read(Debezium.json().columns("id string")))
                .containsExactly(row("1", "insert", null), row("007", "insert", null));
    }

    @Test
    void declaredColumnsGiveTrueTypesWithoutSchemas() {
        Debezium declared = Debezium.json()
                .columns("id int not null, price decimal(9,2), day date, placed timestamp, opens time")
                .epoch("placed", ChronoUnit.MICROS)
                .epoch("opens", ChronoUnit.MILLIS);
        for (String price : List.of("'BNI='", "'12.34'", "12.34", "{'scale':3,'value':'MDQ='}")) {
            topic.send(null, insert("{'id':1,'price':" + price + ",'day':1,'placed':1000000,'opens':60000,'x':0}"));
        }

        List<Object> expected = row(
                1,
                new BigDecimal("12.34"),
                LocalDate.of(1970, 1, 2),
                LocalDateTime.of(1970, 1, 1, 0, 0, 1),
                LocalTime.of(0, 1),
                "insert",
                null);
        assertThat(topic.read(declared)).isEqualTo(Collections.nCopies(4, expected));
        assertBad(Debezium.json().columns("placed timestamp"), "'placed'", "epoch");
        assertBad(Debezium.json().columns("other int not null"), "'other' is null or missing");
    }

    @Test
    void aDecimalThatCouldBeDigitsOrBase64MustBeSettled() {
        Debezium declared = Debezium.json().columns("n decimal(9,0)");
        topic.send(null, insert("{'n':'1234'}"));

        assertBad(declared, "could be digits or base64", "decimals(...)");
        assertThat(topic.read(declared.decimals(DecimalHandling.STRING)).get(0).get(0))
                .hasToString("1234");
        assertThat(topic.read(declared.decimals(DecimalHandling.PRECISE)).get(0).get(0))
                .hasToString("-2658824");
    }

    @Test
    void anInfiniteTimestampIsABadRecordUnlessDeclaredAsItsNumber() {
        String field = "{'type':'int64','name':'io.debezium.time.MicroTimestamp','field':'until'}";
        topic.send(null, withSchema(field, insert("{'until':9223372036825200000}")));

        assertBad(Debezium.json(), "'until'", "out of range", "PostgreSQL's infinity", "columns(...)");
        assertThat(topic.read(Debezium.json().columns("until long")).get(0).get(0))
                .isEqualTo(9223372036825200000L);
    }

    @Test
    void thePlaceholderIsFoundInEveryForm() {
        byte[] bytes = GONE.getBytes(UTF_8);
        String base64 = "'" + Base64.getEncoder().encodeToString(bytes) + "'";
        Debezium declared = Debezium.json()
                .columns("a string, b binary, c list<string>, d list<binary>, e list<int>, f list<long>,"
                        + " g map<string,string>, h list<uuid>, i string, j list<string>");
        String after =
                "{'a':'%1$s','b':%2$s,'c':['%1$s'],'d':[%2$s],'e':%3$s,'f':%3$s,'g':{'%1$s':'%1$s'},'h':['%4$s'],"
                        + "'i':%2$s,'j':['%1$s','more']}";
        topic.send(null, update(after.formatted(GONE, base64, Arrays.toString(bytes), UUID.nameUUIDFromBytes(bytes))));

        List<Object> read = topic.read(declared).get(0);

        assertThat(read.subList(0, 9)).containsOnlyNulls();
        assertThat(read.subList(9, 12))
                .containsExactly(List.of(GONE, "more"), "update", List.of("abcdefghi".split("")));
        assertThat(topic.read(declared.unavailableValue("other")).get(0)).startsWith(GONE);
    }

    @Test
    void aNewKeyWithoutItsLargeValueIsABadRecord() {
        topic.send("{'id':2}", insert("{'id':2,'name':'" + GONE + "'}"));

        assertBad(upserting(Debezium.json()), "new key without the value of 'name'", "REPLICA IDENTITY FULL");
    }

    @Test
    void sourceFieldsBecomeColumns() {
        Debezium format = Debezium.json().withSource("lsn long, ts_ms timestamptz, gtid string");
        topic.send(null, "{'after':{'id':1},'source':{'ts_ms':1000,'lsn':42,'db':'d'},'op':'c'}");

        assertThat(topic.columns(format))
                .isEqualTo("id long, _source_lsn long, _source_ts_ms timestamptz, _source_gtid string");
        assertThat(topic.read(format))
                .containsExactly(row(1L, 42L, OffsetDateTime.parse("1970-01-01T00:00:01Z"), null, "insert", null));
    }

    @Test
    void aKeyOfOtherFieldsIsABadRecord() {
        topic.send("{'id':1}", insert("{'id':1,'n':1}")).send("{'n':1}", insert("{'id':2,'n':1}"));

        assertBad(upserting(Debezium.json()), "has the fields [n], and the table's key is [id]");
    }

    @Test
    void aTombstoneDeletesOnlyWhereItsDeleteEventIsGone() {
        topic.send("{'id':1}", insert("{'id':1}"))
                .send("{'id':1}", "{'op':'d','before':{'id':1},'source':{'lsn':5}}")
                .send("{'id':1}", null)
                .send("{'id':2}", "{'op':'d','before':{'id':2},'source':{'lsn':6}}")
                .send("{'id':3}", null);

        assertThat(topic.read(upserting(Debezium.json().withSource("lsn long"))).subList(1, 4))
                .containsExactly(
                        row(1L, 5L, "delete", null), row(2L, 6L, "delete", null), row(3L, null, "delete", null));
    }

    @Test
    void aTombstoneWhoseKeyHasNoColumnsIsABadRecordUnlessIgnored() {
        topic.send("Struct{id=1}", insert("{'id':1}")).send("Struct{id=1}", null);

        assertBad(upserting(Debezium.json()), "ignoreTombstones()");
        assertThat(topic.read(Debezium.json().forUpserts(false).orElseThrow())).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'id':1}                             | not a Debezium change event
            {'op':'x','after':{'id':1}}          | none of r, c, u, d, t and m
            {'op':'u','after':null}              | has no 'after'
            {'op':'d','before':null}             | neither 'before' nor a key
            {'op':'c','after':{'name':'a'}}      | 'id' is null or missing
            {'op':'c','after':{'id':1            | cut off
            {'schema':{'type':'x'},'payload':{}} | in the embedded schema
            """)
    void aBadEventNamesItsCauseAndLeavesTheColumnsAsTheyWere(String event, String cause) {
        topic.send("{'id':1}", insert("{'id':1,'name':'a'}")).send(null, event);
        Decoder decoder = topic.taught(upserting(Debezium.json())).decoder();

        assertThatThrownBy(() -> topic.messages.get(1).into(decoder))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining(cause);
        topic.messages.get(0).into(decoder);
        assertThat(Topic.rowsOf(decoder)).containsExactly(row(1L, "a", "insert", null));
    }

    private void sendOneOfEach() {
        topic.send("{'id':1}", "{'before':null,'after':{'id':1,'name':'a'},'op':'r'}")
                .send("{'id':2}", insert("{'id':2,'name':'b'}"))
                .send("{'id':2}", update("{'id':2,'name':'c'}"))
                .send("{'id':2}", "{'before':{'id':2,'name':'c'},'after':null,'op':'d'}")
                .send("{'id':2}", null)
                .send("{'id':3}", "{'before':null,'after':null,'op':'d'}")
                .send("{'a_prefix':'p'}", "{'op':'m','message':{'prefix':'p','content':'AA=='}}")
                .send(null, "{'status':'BEGIN','id':'571:53195829'}")
                .send(null, "{'before':null,'after':null,'op':'t'}");
    }

    private void assertBad(Format format, String... words) {
        assertThatThrownBy(() -> topic.read(format))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContainingAll(words);
    }

    private static String insert(String after) {
        return "{'before':null,'after':" + after + ",'op':'c'}";
    }

    private static String update(String after) {
        return "{'before':null,'after':" + after + ",'op':'u'}";
    }

    private static String withSchema(String fields, String payload) {
        String row = "{'type':'struct','fields':[" + fields + "],'optional':true,'field':'%s'}";
        return "{'schema':{'type':'struct','fields':[" + row.formatted("before") + "," + row.formatted("after")
                + ",{'type':'string','field':'op'}],'name':'pg.public.t.Envelope'},'payload':" + payload + "}";
    }
}
