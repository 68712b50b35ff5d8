package dev.tidewater.debezium;

import static dev.tidewater.debezium.Topic.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidewater.Format;
import dev.tidewater.local.LocalRegistry;
import dev.tidewater.registry.SchemaRegistry;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.List;
import org.junit.jupiter.api.Test;

class AvroTest {
    private static final String KEY = "{'type':'record','name':'Key','fields':[{'name':'id','type':'int'}]}";
    private static final String EVENT = """
            {'type':'record','name':'Envelope','fields':[
              {'name':'before','default':null,'type':['null',{'type':'record','name':'Value','fields':[
                {'name':'id','type':'int'},
                {'name':'price','type':{'type':'bytes','logicalType':'decimal','precision':9,'scale':2,
                  'connect.name':'org.apache.kafka.connect.data.Decimal',
                  'connect.parameters':{'scale':'2','connect.decimal.precision':'9'}}},
                {'name':'day','type':{'type':'int','connect.name':'io.debezium.time.Date'}}%s]}]},
              {'name':'after','default':null,'type':['null','Value']},
              {'name':'source','type':{'type':'record','name':'Source','fields':[{'name':'ts_ms','type':'long'}]}},
              {'name':'op','type':'string'}]}""";
    private static final int NULL = 0;
    private static final int PRESENT = 1;

    @Test
    void eventsOfTwoVersionsBecomeChangesWithTheirKey() {
        try (LocalRegistry registry = LocalRegistry.start()) {
            int key = register(registry, "t-key", KEY);
            int first = register(registry, "t-value", EVENT.formatted(""));
            int second =
                    register(registry, "t-value", EVENT.formatted(",{'name':'note','type':'string','default':''}"));
            Topic topic = new Topic()
                    .sendBytes(framed(key, 1), framed(first, NULL, PRESENT, 1, "d", 1, 5, "r"))
                    .sendBytes(
                            framed(key, 1),
                            framed(second, NULL, PRESENT, 1, "e", 1, "__debezium_unavailable_value", 5, "u"))
                    .sendBytes(framed(key, 1), framed(second, PRESENT, 1, "\0", 0, "", NULL, 5, "d"))
                    .sendBytes(framed(key, 1), null)
                    .sendBytes(framed(key, 2), null)
                    .sendBytes(null, framed(second, NULL, NULL, 5, "t"));
            Debezium avro = Debezium.avro(SchemaRegistry.at(registry.url()));
            Format format = Topic.upserting(avro.withSource("ts_ms timestamptz"));

            LocalDate day = LocalDate.of(1970, 1, 2);
            OffsetDateTime at = OffsetDateTime.parse("1970-01-01T00:00:00.005Z");
            assertThat(topic.columns(format))
                    .isEqualTo("id int not null, price decimal(9,2), day date, note string, _source_ts_ms timestamptz");
            assertThat(topic.taught(format).schema().identifierFieldNames()).containsExactly("id");
            List<List<Object>> rows = topic.read(format);
            assertThat(rows.get(0)).startsWith(1, new BigDecimal("1.00"), day).endsWith(at, "insert", null);
            assertThat(rows.subList(1, rows.size()))
                    .containsExactly(
                            row(1, new BigDecimal("1.01"), day, null, at, "update", List.of("note")),
                            row(1, null, null, null, at, "delete", null),
                            row(2, null, null, null, null, "delete", null),
                            row(null, null, null, null, at, "truncate", null));
            assertThat(topic.read(avro.columns("id long, price string")).get(0))
                    .containsExactly(1L, "1.00", "insert", null);
        }
    }

    private static int register(LocalRegistry registry, String subject, String schema) {
        return registry.register(subject, LocalRegistry.Language.AVRO, schema.replace('\'', '"'));
    }

    /** Numbers and lengths under 64 are one byte each, doubled. */
    private static byte[] framed(int id, Object... values) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(ByteBuffer.allocate(5).putInt(1, id).array());
        for (Object value : values) {
            out.write(2 * (value instanceof String text ? text.length() : (Integer) value));
            out.writeBytes(value instanceof String text ? text.getBytes(UTF_8) : new byte[0]);
        }
        return out.toByteArray();
    }
}
