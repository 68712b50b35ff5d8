package dev.tidewater.protobuf;

import static dev.tidewater.local.LocalRegistry.Language.PROTOBUF;
import static dev.tidewater.protobuf.Rows.hex;
import static dev.tidewater.protobuf.Rows.row;
import static dev.tidewater.protobuf.Rows.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidewater.Format;
import dev.tidewater.local.LocalRegistry;
import dev.tidewater.local.LocalRegistry.Reference;
import dev.tidewater.registry.SchemaRegistry;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Learner;
import dev.tidewater.spi.OutgrownSchemaException;
import dev.tidewater.value.Schemas;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Against a real registry. */
class ProtobufRegistryTest {
    private static final LocalRegistry SERVER = LocalRegistry.start();
    private static final String SYNTAX = "syntax = \"proto3\";\n";
    private static final String MONEY = SYNTAX + "package common;\nmessage Money { int64 cents = 1; }";

    private final SchemaRegistry registry = SchemaRegistry.at(SERVER.url());

    @AfterAll
    static void stop() {
        SERVER.close();
    }

    @Test
    void versionsMixAndNestedFieldsAreAddedEvenUnderNull() {
        SERVER.register("money", PROTOBUF, MONEY);
        int first = SERVER.register("orders-value", PROTOBUF, SYNTAX + """
                message Order { int32 id = 1; message Paid {} oneof state { Paid paid = 2; } }""");
        int second = SERVER.register("orders-value", PROTOBUF, SYNTAX + """
                import "money.proto";
                message Order {
                  int64 id = 1;
                  message Paid { common.Money sum = 1; }
                  oneof state { Paid paid = 2; }
                  uint32 n = 3;
                }""", new Reference("money.proto", "money", 1));
        byte[] old = framed(first, "00 0801 1200");
        byte[] unpaid = framed(second, "00 0802");
        byte[] paid = framed(second, "00 0803 1204 0a02 0863 1807");

        assertThatThrownBy(() -> row(having(old), unpaid)).isInstanceOf(OutgrownSchemaException.class);
        Format format = having(old, unpaid);
        Decoder decoder = format.decoder();

        assertThat(Schemas.describe(format.schema()))
                .isEqualTo("id long, paid struct<_present:boolean, sum:struct<cents:long>>, n long");
        assertThat(Stream.of(old, unpaid, paid, old)
                        .map(message -> Rows.append(decoder, message).toString()))
                .containsExactly(
                        "[1, Record(true, null), null]",
                        "[2, null, 0]",
                        "[3, Record(null, Record(99)), 7]",
                        "[1, Record(true, null), null]");
    }

    @Test
    void indexesCountMessagesAndNeitherEnumsNorMaps() {
        int id = SERVER.register("events-value", PROTOBUF, SYNTAX + """
                enum E { ZERO = 0; }
                message A { int32 a = 1; }
                message B { map<string, int32> m = 1; enum F { NIL = 0; } message C { int32 c = 1; } }""");
        byte[] nested = framed(id, "04 02 00 0807");
        Format format = having(framed(id, "00 0801"), nested);

        assertThat(Schemas.describe(format.schema())).isEqualTo("a int, c int");
        assertThat(row(format, nested)).containsExactly(null, 7);
        assertThat(Rows.refusal(format, framed(id, "02 08 0801"))).contains("no message at the indexes [4]");
    }

    @Test
    void aGivenSchemaIsRegisteredWithItsImportsAndWrittenWithItsIndexes() {
        String text = SYNTAX + """
                import "common/money.proto";
                message Other {}
                message Bill { common.Money sum = 1; string id = 2; }""";
        Protobuf bills = Protobuf.of(text, "Bill", Map.of("common/money.proto", MONEY));
        Format format = Protobuf.from(registry, bills).forTopic("bills");

        byte[] message = write(format, "sum struct<cents:long>, id string", null, "A");

        assertThat(message).endsWith(hex("02 02 120141"));
        assertThat(Schemas.describe(having(message).schema())).isEqualTo("sum struct<cents:long>, id string");
        assertThat(row(format, message)).containsExactly(null, "A");
    }

    @Test
    void aGivenSchemaFindsARenamedFieldByItsNumber() {
        int old = SERVER.register("people-value", PROTOBUF, SYNTAX + """
                message Person { string name = 1; Home home = 2; message Home { int32 zip = 1; } }""");
        int other = SERVER.register("pets-value", PROTOBUF, SYNTAX + "message Pet { string kind = 1; }");
        Format format = Protobuf.from(registry, Protobuf.of(SYNTAX + """
                message Person {
                  string login = 1; Home home = 2; string name = 3; message Home { int32 code = 1; }
                }""", "Person"));

        assertThat(row(format, framed(old, "00 0a0141 1202 0807"))).hasToString("[A, Record(7), null]");
        assertThat(row(format, framed(other, "00 0a0141"))).containsExactly(null, null, null);
    }

    @Test
    void aSchemaMadeFromRowsGivesThemBack() {
        String columns = "id long, none int, price decimal(9,2), at timestamptz, day date, clock time,"
                + " tags list<string>, sums map<int,double>, geo struct<lat:float>, local %s";
        Object[] values = {
            0L,
            null,
            new BigDecimal("-1.50"),
            OffsetDateTime.parse("2025-06-09T14:25:36.123456Z"),
            LocalDate.of(2025, 6, 9),
            LocalTime.NOON,
            List.of("", "b"),
            Map.of(0, 1.5),
            null,
            LocalDateTime.parse("2025-06-09T14:25:36")
        };
        Format format = Protobuf.from(registry).forTopic("derived");

        byte[] message = write(format, columns.formatted("timestamp"), values);

        assertThat(Schemas.describe(having(message).schema())).isEqualTo(columns.formatted("string"));
        assertThat(row(Protobuf.from(registry).columns(columns.formatted("timestamp")), message))
                .containsExactly(values);
        assertThatThrownBy(() -> write(format, "grid list<list<int>>", List.of()))
                .hasMessageStartingWith("Protobuf has no type for field 'grid'");
        assertThatThrownBy(() -> write(format, "`a b` int", 1)).hasMessageContaining("Rename it");
    }

    private Format having(byte[]... messages) {
        Format format = Protobuf.from(registry);
        Learner learner = format.learner("");
        for (byte[] message : messages) {
            learner.observe(message, 0, message.length, null);
        }
        return format.knowing(learner.learned());
    }

    private static byte[] framed(int id, String indexesAndPayload) {
        return hex("00%08x%s".formatted(id, indexesAndPayload));
    }
}
