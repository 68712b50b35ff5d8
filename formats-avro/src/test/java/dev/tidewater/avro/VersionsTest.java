package dev.tidewater.avro;

import static dev.tidewater.avro.Datums.nested;
import static dev.tidewater.avro.Datums.read;
import static dev.tidewater.avro.Datums.record;
import static dev.tidewater.avro.Registered.SERVER;
import static dev.tidewater.avro.Registered.having;
import static dev.tidewater.avro.Registered.learn;
import static dev.tidewater.avro.Registered.message;
import static dev.tidewater.avro.Registered.registry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.local.LocalRegistry.Language;
import dev.tidewater.local.LocalRegistry.Reference;
import dev.tidewater.registry.SchemaRegistry;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.OutgrownSchemaException;
import dev.tidewater.value.Schemas;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

/** Several versions of a schema in one topic. */
class VersionsTest {
    private final Format format = Avro.from(registry());

    @Test
    void versionsMergeInTheOrderOfTheirIdsAndAConflictGetsASibling() {
        byte[] first =
                message(record("id", "'int'", "gone", "'float'", "code", "'int'"), "{'id':1,'gone':0.5,'code':7}");
        byte[] second = message(record("code", "'string'", "ID", "'long'"), "{'code':'x','ID':4294967296}");
        String learned = learn(format, "", second, first);
        int requests = SERVER.requests();

        assertThat(Schemas.describe(Avro.from(registry()).knowing(learned).schema()))
                .isEqualTo("id long, gone float, code int, code_string string");
        assertThat(SERVER.requests()).isEqualTo(requests);
        assertThat(learn(format, "", first, second)).isEqualTo(learned);
        assertThat(learn(format, learned, second, first)).isEqualTo(learned);
        assertThat(read(format.knowing(learned), first, second, first))
                .hasToString("[[1, 0.5, 7, null], [4294967296, null, null, x], [1, 0.5, 7, null]]");
    }

    @Test
    void nestedFieldsAreAddedFromTheSchemaThoughTheirParentsAreNullOrEmpty() {
        String narrow = nested("P", "a", "'int'");
        String wide = nested("P", "b", "'string'", "a", "'long'");
        String shape =
                record("s", "['null',%s]", "l", "{'type':'array','items':'P'}", "m", "{'type':'map','values':'P'}");
        byte[] first = message(shape.formatted(narrow), "{'s':{'P':{'a':1}},'l':[{'a':2},{'a':3}],'m':{'k':{'a':4}}}");
        byte[] second = message(shape.formatted(wide), "{'s':null,'l':[],'m':{}}");
        Format merged = having(format, first, second);

        assertThat(Schemas.describe(merged.schema()))
                .isEqualTo("s P, l list<P>, m map<string,P>".replace("P", "struct<a:long, b:string>"));
        assertThat(read(merged, second, first))
                .hasToString("[[null, [], {}], [[1, null], [[2, null], [3, null]], {k=[4, null]}]]");
    }

    @Test
    void aVersionThatFitsIsReadAtOnceAndOneThatDoesNotIsOutgrown() {
        Format known = having(format, message(record("a", "'long'", "b", "'int'"), "{'a':1,'b':2}"));

        assertThat(read(known, message(record("a", "'int'"), "{'a':3}"))).hasToString("[[3, null]]");
        assertThatThrownBy(() -> read(known, message(record("b", "'long'"), "{'b':3}")))
                .isInstanceOf(OutgrownSchemaException.class)
                .hasMessage("field 'b' is now long");
    }

    @Test
    void anEmptyRecordAndANullWaitUntilTheyHaveAType() {
        byte[] first = message(record("id", "'int'", "e", nested("E"), "n", "'null'"), "{'id':1,'e':{},'n':null}");
        byte[] second = message(record("e", nested("E", "x", "'int'"), "n", "'int'"), "{'e':{'x':2},'n':3}");

        assertThat(Schemas.describe(having(format, first).schema())).isEqualTo("id int");
        assertThat(read(having(format, first, second), first, second))
                .hasToString("[[1, [null], null], [null, [2], 3]]");
    }

    @Test
    void aRenamedFieldKeepsItsColumnWhicheverVersionComesFirst() {
        byte[] before = message(record("name", "'string'"), "{'name':'a'}");
        byte[] after = message(record("title", "'string','aliases':['name']"), "{'title':'b'}");
        Format oldFirst = format.knowing(learn(format, learn(format, "", before), after));

        assertThat(Schemas.describe(oldFirst.schema())).isEqualTo("name string");
        assertThat(read(oldFirst, before, after)).hasToString("[[a], [b]]");
        assertThat(read(having(format, after), before, after)).hasToString("[[a], [b]]");
    }

    @Test
    void aGivenSchemaHasDefaultsForAbsentFieldsAndNullStaysNull() {
        String wanted = record(
                "key", "'long','aliases':['id']",
                "note", "['string','null'],'default':'none'",
                "tags", "{'type':'array','items':'int'},'default':[1,2]");
        byte[] without = message(record("id", "'int'"), "{'id':1}");
        byte[] withNull = message(record("id", "'int'", "note", "['null','string']"), "{'id':2,'note':null}");

        assertThat(read(Avro.from(registry(), wanted), without, withNull))
                .hasToString("[[1, none, [1, 2]], [2, null, [1, 2]]]");
    }

    @Test
    void declaredColumnsSkipTheRestAndRefuseWhatTheyWouldChange() {
        SchemaRegistry registry = registry();
        Format fixed = Avro.from(registry).columns("id int not null, amount decimal(20,2)");
        String schema = record("extra", "'string'", "Id", "['null','long']", "amount", "'int'");
        byte[] good = message(schema, "{'extra':'x','Id':{'long':1},'amount':5}");
        Decoder decoder = fixed.decoder();
        decoder.decode(good, 0, good.length);

        assertThat(fixed.evolves()).isFalse();
        assertThat(Datums.rows(decoder.columns())).hasToString("[[1, 5.00]]");
        assertThat(decoder.skippedFields()).isOne();
        assertThatThrownBy(() -> read(fixed, message(schema, "{'extra':'','Id':{'long':4294967296},'amount':5}")))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("field 'Id' is \"4294967296\", which is not an int");
        assertThatThrownBy(() -> read(fixed, message(schema, "{'extra':'','Id':null,'amount':5}")))
                .hasMessage("field 'Id' is null, and its column is not null");
    }

    @Test
    void namesThatDifferOnlyInCaseGetTwoColumnsAndAreAmbiguousWhereDeclared() {
        byte[] both = message(record("Id", "'int'", "ID", "'int'"), "{'Id':1,'ID':2}");

        assertThat(Schemas.describe(having(format, both).schema())).isEqualTo("Id int, ID_int int");
        assertThat(read(having(format, both), both)).hasToString("[[1, 2]]");
        assertThatThrownBy(() -> read(Avro.from(registry()).columns("id int"), both))
                .hasMessage("column 'id' could mean 'Id' or 'ID'");
    }

    @Test
    void anInstantAndAZonelessTimestampNeverShareAColumn() {
        byte[] instant = message(record("t", "{'type':'long','logicalType':'timestamp-millis'}"), "{'t':0}");
        byte[] local = message(record("t", "{'type':'long','logicalType':'local-timestamp-millis'}"), "{'t':0}");

        assertThat(Schemas.describe(having(format, instant, local).schema()))
                .isEqualTo("t timestamptz, t_timestamp timestamp");
        assertThatThrownBy(() -> read(Avro.from(registry()).columns("t timestamp"), instant))
                .isInstanceOf(BadRecordException.class);
    }

    @Test
    void referencesAreFollowed() {
        SERVER.register("shared/money value", Language.AVRO, nested("shop.Money", "cents", "'long'"));
        int id = SERVER.register(
                "priced",
                Language.AVRO,
                record("price", "'shop.Money'"),
                new Reference("shop.Money", "shared/money value", 1));
        byte[] message = Registered.framed(id, Datums.hex("0e"));

        assertThat(read(having(format, message), message)).hasToString("[[[7]]]");
    }

    @Test
    void aSchemaOfBytesHasNoLength() {
        String bytes = "ab".repeat(200);
        byte[] message = Registered.framed(Registered.register("\"bytes\""), Datums.hex(bytes));
        byte[] written = Datums.write(
                Avro.from(registry(), "\"bytes\"").forTopic("raw"),
                Datums.row("b binary", ByteBuffer.wrap(Datums.hex(bytes))));

        assertThat(read(having(format, message), message, written)).hasToString("[[%s], [%s]]", bytes, bytes);
    }
}
