package dev.tidewater.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.tidewater.Format;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InferredJsonOptionsTest {
    @Test
    void someFieldsAreDeclaredAndTheRestInferred() throws Exception {
        Format format = Json.inferred()
                .types("placed timestamptz, `items.price` decimal(9,2)")
                .epoch("placed", ChronoUnit.MILLIS)
                .asMap("labels")
                .asText("payload");
        String message = "{'placed':1000,'items':[{'price':'1.5','n':2}],'labels':{'a':'x'},'payload':{'k': [1]}}";
        Learning learned = Learning.of(Rows.serialized(format)).from(message);

        assertThat(learned.columns())
                .isEqualTo("placed timestamptz, items list<struct<price:decimal(9,2), n:long>>,"
                        + " labels map<string,string>, payload string");
        assertThat(learned.row(message))
                .containsExactly(
                        OffsetDateTime.parse("1970-01-01T00:00:01Z"),
                        List.of(List.of(new BigDecimal("1.50"), 2L)),
                        Map.of("a", "x"),
                        "{\"k\": [1]}");
        assertThat(learned.row("{'payload':'1'}").get(3)).isEqualTo("\"1\"");
        assertThat(learned.refusal("{'items':[{'price':1.555}]}")).contains("'items.element.price'", "rounded");
        assertThat(format)
                .hasToString("Json.inferred().types(\"placed timestamptz, `items.price` decimal(9,2)\")"
                        + ".asMap(\"labels\").asText(\"payload\").epoch(\"placed\", MILLIS)");
    }

    @Test
    void anOptionThatComesLaterKeepsWidensOrAddsAColumn() {
        Learning before =
                Learning.of(Json.inferred().types("n int")).from("{'n':1,'id':1,'zip':1,'m':{'a':1},'l':[1]}");
        String message = "{'n':5000000000,'id':'2','zip':3,'m':{'a':4},'l':['5']}";
        Learning after = before.as(Json.inferred()
                        .types("n long, id long, zip string, l list<long>")
                        .asMap("m"))
                .from(message);

        assertThat(after.columns())
                .isEqualTo("n long, id long, zip long, m struct<a:long>, l list<long>, zip_string string,"
                        + " m_map_long map<string,long>");
        assertThat(after.row(message))
                .containsExactly(5_000_000_000L, 2L, null, null, List.of(5L), "3", Map.of("a", 4L));
    }

    @Test
    void anObjectWithEndlessKeysGetsNoColumnsAndItsMessagesSayHowToKeepIt() {
        List<String> messages = IntStream.range(0, 5000)
                .mapToObj(i -> "{'id':1,'seen':{'user" + i + "':true}}")
                .toList();
        Learning learned = Learning.of(Json.inferred()).from(messages);

        assertThat(learned.columns()).isEqualTo("id long");
        assertThat(learned.row("{'id':1,'seen':{}}")).containsExactly(1L);
        assertThat(learned.refusal(messages.get(0)))
                .contains("limit of 1000 columns", ".asMap(\"seen\")", ".asText(\"seen\")");
        assertThat(learned.from(messages.get(0))).isEqualTo(learned);
        assertThat(learned.as(Json.inferred().asMap("seen")).from(messages).columns())
                .isEqualTo("id long, seen map<string,boolean>");
        assertThat(learned.as(Json.inferred().maxColumns(5001))
                        .from(messages)
                        .format()
                        .schema()
                        .findField("seen.user4999"))
                .isNotNull();
    }

    @Test
    void theFirstFieldsFillTheLimitAndAMessageThatNeedsMoreIsABadRecord() {
        Learning nothing = Learning.of(Json.inferred().maxColumns(3));
        Learning full = nothing.from("{'id':1,'d':1}", "{'id':1,'c':1}", "{'id':1,'b':1}");

        assertThat(full.columns()).isEqualTo("id long, b long, c long");
        assertThat(full.refusal("{'d':1}")).contains("field 'd'", "limit of 3 columns", ".maxColumns(...)");
        assertThat(full.refusal("{'id':'x'}")).contains("field 'id'", "limit of 3 columns");
        assertThat(nothing.from("{'a':1,'b':1,'c':1,'d':1}").text()).isEmpty();
    }

    @Test
    void depthAndTheLengthOfAKeyAreLimitedExceptInText() {
        Learning nothing = Learning.of(Json.inferred());
        String deepest = "{'a':".repeat(32) + "1" + "}".repeat(32);
        String deeper = "{'a':" + deepest + "}";
        String deepList = "{'a':" + "[".repeat(900) + "1" + "]".repeat(900) + "}";

        assertThat(nothing.from(deepest).row(deepest).toString()).isEqualTo("[".repeat(32) + "1" + "]".repeat(32));
        assertThat(nothing.refusal(deeper)).contains("more than 32 levels", ".asText(");
        assertThat(Learning.of(Json.inferred().asText("a")).from(deeper).row(deeper))
                .containsExactly(Learning.json(deepest));
        assertThat(nothing.from(deepList).columns()).isEqualTo("a list<string>");
        assertThat(nothing.refusal("{'a':{'" + "k".repeat(256) + "':1}}")).contains("256 characters", ".asMap(\"a\")");
    }

    @Test
    void aMessageOverTheSizeLimitTeachesNothing() {
        Learning learned =
                Learning.of(Json.inferred().maxMessageBytes(8).types("a int")).from("{'a':1}", "{'long':1}");

        assertThat(learned.columns()).isEqualTo("a int");
        assertThat(learned.refusal("{'long':1}")).contains("the limit is 8");
    }

    @Test
    void mistakenOptionsAreRefusedBeforeAnyMessage() {
        InferredJson json = Json.inferred();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> json.types("a int not null"))
                .withMessageContaining("not null");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> json.asMap("a").types("a int"))
                .withMessageContaining("already");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> json.epoch("ts", ChronoUnit.MILLIS))
                .withMessageContaining(".types(");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> json.maxColumns(0))
                .withMessageContaining("from 1");
    }
}
