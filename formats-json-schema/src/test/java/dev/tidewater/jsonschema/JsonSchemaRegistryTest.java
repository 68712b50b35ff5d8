package dev.tidewater.jsonschema;

import static dev.tidewater.jsonschema.Rows.bytes;
import static dev.tidewater.jsonschema.Rows.converted;
import static dev.tidewater.jsonschema.Rows.json;
import static dev.tidewater.jsonschema.Rows.row;
import static dev.tidewater.local.LocalRegistry.Language.JSON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Format;
import dev.tidewater.local.LocalRegistry;
import dev.tidewater.local.LocalRegistry.Reference;
import dev.tidewater.registry.SchemaRegistry;
import dev.tidewater.spi.Learner;
import dev.tidewater.spi.OutgrownSchemaException;
import dev.tidewater.text.Json;
import dev.tidewater.value.Schemas;
import java.nio.ByteBuffer;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Against a real registry. */
class JsonSchemaRegistryTest {
    private static final LocalRegistry SERVER = LocalRegistry.start();
    private static final String MONEY = json("{'type':'object','properties':{'cents':{'type':'integer'}}}");

    private final SchemaRegistry registry = SchemaRegistry.at(SERVER.url());

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @Test
    void versionsWithReferencesMix() {
        SERVER.register("money", JSON, MONEY);
        int first = SERVER.register(
                "orders-value", JSON, json("{'properties':{'id':{'type':'integer','format':'int32'}}}"));
        int second = SERVER.register(
                "orders-value",
                JSON,
                json("{'properties':{'id':{'type':'integer'},'sums':{'items':{'$ref':'money.json'}}}}"),
                new Reference("money.json", "money", 1));
        byte[] old = framed(first, "{'id':1,'undeclared':2}");
        byte[] recent = framed(second, "{'id':2,'sums':[{'cents':99}]}");

        Format format = having(old, recent);

        assertThatThrownBy(() -> row(having(old), recent)).isInstanceOf(OutgrownSchemaException.class);
        assertThat(Schemas.describe(format.schema())).isEqualTo("id long, sums list<struct<cents:long>>");
        assertThat(row(format, old)).containsExactly(1L, null);
        assertThat(Rows.decoded(format, old).skippedFields()).isOne();
        assertThat(row(format, recent)).hasToString("[2, [Record(99)]]");
    }

    @Test
    void jsonTextAndPlainStringsNeverShareAColumn() {
        int plain = SERVER.register("codes-value", JSON, json("{'properties':{'code':{'type':'string'}}}"));
        int either =
                SERVER.register("codes-value", JSON, json("{'properties':{'code':{'type':['string','integer']}}}"));
        byte[] text = framed(plain, "{'code':'1'}");
        byte[] number = framed(either, "{'code':1}");
        Format format = having(text, number);

        assertThat(Schemas.describe(format.schema())).isEqualTo("code string, code_json string");
        assertThat(row(format, text)).containsExactly("1", null);
        assertThat(row(format, number)).containsExactly(null, "1");
        assertThatThrownBy(() -> row(having(number), text)).isInstanceOf(OutgrownSchemaException.class);
    }

    @Test
    void aGivenSchemaDecidesWhetherAStringKeepsItsQuotes() {
        String plain = json("{'properties':{'tag':{'type':'string'}}}");
        String either = json("{'properties':{'tag':{'type':['string','integer']}}}");
        byte[] ofPlain = framed(SERVER.register("tags-value", JSON, plain), "{'tag':'a\\tb'}");
        byte[] ofEither = framed(SERVER.register("tags-value", JSON, either), "{'tag':'a\\tb'}");

        for (byte[] message : new byte[][] {ofPlain, ofEither}) {
            assertThat(row(JsonSchema.from(registry, JsonSchema.of(plain)), message))
                    .containsExactly("a\tb");
            assertThat(row(JsonSchema.from(registry, JsonSchema.of(either)), message))
                    .containsExactly("\"a\\tb\"");
        }
    }

    @Test
    void aGivenSchemaIsRegisteredWithItsReferences() {
        JsonSchema bills =
                JsonSchema.of(json("{'properties':{'sum':{'$ref':'cash.json'}}}"), Map.of("cash.json", MONEY));

        byte[] message = converted(
                bills,
                bytes("{'sum':{'cents':5}}"),
                JsonSchema.from(registry, bills).forTopic("bills"));

        assertThat(row(having(message), message)).hasToString("[Record(5)]");
    }

    @Test
    void aSchemaMadeFromRowsGivesThemBack() {
        Json rows = Json.of("id int, price decimal(38,2), f float, at timestamptz, local timestamp, clock time, u uuid,"
                + " b binary, tags list<string>, sums map<string,double>, geo struct<day:date>");
        byte[] original =
                bytes("{'id':1,'price':1.50,'f':0.1,'at':'2025-06-09T14:25:36Z','local':'2025-06-09T14:25:36',"
                        + "'clock':'12:00','b':'AAEC','tags':['a',null],'sums':{'a':1.5},'geo':{}}");

        byte[] message = converted(rows, original, JsonSchema.from(registry).forTopic("derived"));

        assertThat(Schemas.describe(having(message).schema())).isEqualTo(Schemas.describe(rows.schema()));
        assertThat(row(having(message), message))
                .hasToString(row(rows, original).toString());
    }

    private Format having(byte[]... messages) {
        Format format = JsonSchema.from(registry);
        Learner learner = format.learner("");
        for (byte[] message : messages) {
            learner.observe(message, 0, message.length, null);
        }
        return format.knowing(learner.learned());
    }

    private static byte[] framed(int id, String text) {
        byte[] payload = bytes(text);
        return ByteBuffer.allocate(5 + payload.length)
                .put((byte) 0)
                .putInt(id)
                .put(payload)
                .array();
    }
}
