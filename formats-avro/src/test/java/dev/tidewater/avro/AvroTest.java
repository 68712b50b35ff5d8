package dev.tidewater.avro;

import static dev.tidewater.avro.Datums.encode;
import static dev.tidewater.avro.Datums.hex;
import static dev.tidewater.avro.Datums.json;
import static dev.tidewater.avro.Datums.nested;
import static dev.tidewater.avro.Datums.read;
import static dev.tidewater.avro.Datums.record;
import static dev.tidewater.avro.Datums.row;
import static dev.tidewater.avro.Datums.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.Decoder;
import dev.tidewater.value.Schemas;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.util.List;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'long','logicalType':'timestamp-micros'} | 1700000000123456 | timestamptz | 2023-11-14T22:13:20.123456Z
            {'type':'long','logicalType':'timestamp-nanos'} | -1 | timestamptz_ns | 1969-12-31T23:59:59.999999999Z
            {'type':'long','logicalType':'local-timestamp-millis'} | 1 | timestamp | 1970-01-01T00:00:00.001
            {'type':'long','logicalType':'local-timestamp-nanos'} | 1 | timestamp_ns | 1970-01-01T00:00:00.000000001
            {'type':'long','logicalType':'unheard-of'} | 7 | long | 7
            {'type':'string','logicalType':'date'} | 'x' | string | x
            {'type':'bytes','logicalType':'decimal','precision':50,'scale':2} | '\\u00ff\\u0000' | string | -2.56
            {'type':'fixed','name':'D','size':12,'logicalType':'duration'} | 'ÿÿÿÿA\\u0000\\u0000\\u0000B\\u0000\\u0000\\u0000' | struct<months:long not null, days:long not null, millis:long not null> | [4294967295, 65, 66]
            ['int','string'] | {'string':'x'} | struct<int:int, string:string> | [null, x]
            {'type':'int','connect.name':'io.debezium.time.Date'} | 1 | date | 1970-01-02
            {'type':'long','connect.name':'io.debezium.time.Timestamp'} | 1 | timestamp | 1970-01-01T00:00:00.001
            {'type':'long','connect.name':'io.debezium.time.MicroTimestamp'} | 1 | timestamp | 1970-01-01T00:00:00.000001
            {'type':'long','connect.name':'io.debezium.time.NanoTime'} | 2000 | time | 00:00:00.000002
            {'type':'string','connect.name':'io.debezium.time.ZonedTimestamp'} | '2024-01-02T03:04:05Z' | timestamptz | 2024-01-02T03:04:05Z
            {'type':'string','connect.name':'io.debezium.time.Date'} | 'x' | string | x
            {'type':'long','connect.name':'org.apache.kafka.connect.data.Timestamp'} | 1 | timestamptz | 1970-01-01T00:00:00.001Z
            {'type':'bytes','logicalType':'decimal','precision':64,'scale':2,'connect.name':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'2'}} | 'A' | decimal(38,2) | 0.65
            {'type':'record','name':'V','connect.name':'io.debezium.data.VariableScaleDecimal','fields':[{'name':'scale','type':'int'},{'name':'value','type':'bytes'}]} | {'scale':3,'value':'A'} | string | 0.065
            """)
    void aTypeBecomesItsColumnAndIsWrittenBackTheSame(String type, String datum, String column, String value) {
        String schema = record("x", type);
        byte[] message = encode(schema, "{'x':" + datum + "}");
        Avro format = Avro.of(schema);
        Decoder decoder = format.decoder();
        decoder.decode(message, 0, message.length);

        assertThat(Schemas.describe(format.schema())).isEqualTo("x " + column + " not null");
        assertThat(Datums.rows(decoder.columns())).hasToString("[[" + value + "]]");
        assertThat(write(format, Datums.batch(format.schema(), decoder.columns())))
                .isEqualTo(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'int' | 8080808010 | field 'x' is 2147483648, which is not an int
            'long' | ffffffffffffffffff02 | field 'x' has a number of over 64 bits
            'long' | 80 | field 'x' is cut short
            'long' | 0202 | the message has 1 bytes after its last field
            'long' | 000000000102 | Avro.from(registry)
            'boolean' | 02 | field 'x' is byte 2, which is not a boolean
            'string' | 02ff | field 'x' is "\\xFF", which is not UTF-8
            'string' | feffffff0f | field 'x' has a length of 2147483647, with 0 bytes left
            'bytes' | 01 | field 'x' has a length of -1
            ['null','int'] | 04 | field 'x' has branch 2, and its schema has 2
            ['long','string'] | 0202ff | field 'x.string' is
            {'type':'enum','name':'E','symbols':['A']} | 02 | field 'x' has symbol 1, and its schema has 1
            {'type':'array','items':'null'} | feffffffffffffff7f | items, with 0 bytes left
            {'type':'array','items':'int'} | ffffffffffffffffff0100 | items, with 0 bytes left
            {'type':'array','items':'int'} | 01040200 | has a block whose size is not that of its items
            {'type':'map','values':'int'} | 04 026100 026102 00 | field 'x' has the key "a" twice
            {'type':'long','logicalType':'timestamp-millis'} | feffffffffffffff7f | out of a timestamp's range
            {'type':'int','logicalType':'time-millis'} | 01 | is -1, which is not a time of day
            {'type':'long','connect.name':'io.debezium.time.NanoTime'} | 02 | last three digits would be lost
            {'type':'string','logicalType':'uuid'} | 0261 | field 'x' is "a", which is not a uuid
            {'type':'bytes','logicalType':'decimal','precision':2} | 0264 | more digits than a decimal(2,0) holds
            {'type':'bytes','logicalType':'decimal','precision':2} | 029c | more digits than a decimal(2,0) holds
            {'type':'bytes','logicalType':'decimal','precision':38} | 22 01 00000000000000000000000000000001 | more digits
            {'type':'bytes','logicalType':'decimal','precision':2} | 00 | has no bytes
            """)
    void aBadMessageNamesTheFieldAndTheCause(String type, String bytes, String reason) {
        assertThatThrownBy(() -> read(Avro.of(record("x", type)), hex(bytes)))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aBigDecimalKeepsItsOwnScale() throws IOException {
        String type = json("{'type':'bytes','logicalType':'big-decimal'}");
        Schema schema = new Schema.Parser().parse(type);
        Object datum = new Conversions.BigDecimalConversion()
                .toBytes(new BigDecimal("-12.3400"), schema, schema.getLogicalType());
        byte[] message = encode(schema, datum, false);

        assertThat(read(Avro.of(type), message)).containsExactly(List.of("-12.3400"));
        assertThat(write(Avro.of(type), row("n string", "-12.3400"))).isEqualTo(message);
    }

    @Test
    void aRecordWithinItselfIsKeptEncodedToAStatedDepth() {
        Avro format = Avro.of(record("n", "'int'", "next", "['null','R']"));

        assertThat(Schemas.describe(format.schema())).isEqualTo("n int not null, next binary");
        assertThat(read(format, hex("0202 0402 0600"))).containsExactly(List.of(1, "04020600"));
        assertThatThrownBy(() -> read(format, hex("0202".repeat(100_000))))
                .hasMessage("field 'next' is nested over 1000 deep");
    }

    @Test
    void aShortSchemaThatStandsForAHugeTreeIsRefused() {
        String type = "'int'";
        for (int i = 0; i < 40; i++) {
            type = nested("T" + i, "a", type, "b", i == 0 ? "'int'" : "'T" + (i - 1) + "'");
        }
        String schema = type;

        assertThatThrownBy(() -> Avro.of(schema)).hasMessageContaining("over 30000 parts");
    }

    @Test
    void aNullableRecordAndAUnionOfRecordsGiveTheirFieldsAsColumns() {
        Avro nullable = Avro.of(json("['null'," + record("n", "'int'") + "]"));
        Avro events = Avro.of("[" + nested("A", "n", "'int'") + "," + nested("B", "s", "'string'") + "]");

        assertThat(read(nullable, hex("00"), hex("0202"))).hasToString("[[null], [1]]");
        assertThat(read(events, hex("0002"), hex("020278"))).hasToString("[[[1], null], [null, [x]]]");
    }

    @Test
    void aPlainValueFillsOneColumnOfAnyName() {
        Format key =
                Avro.of(json("'int'")).projectedTo(Schemas.parse("id long")).orElseThrow();

        assertThat(read(key, hex("0e"))).containsExactly(List.of(7L));
    }

    @Test
    void writingUsesDefaultsForAbsentColumnsAndNeverForNulls() {
        String schema = record("id", "'long'", "note", "['string','null'],'default':'none'");

        assertThat(write(Avro.of(schema), row("ID int", 1)))
                .isEqualTo(encode(schema, "{'id':1,'note':{'string':'none'}}"));
        assertThat(write(Avro.of(schema), row("note string, id long", null, 1L)))
                .isEqualTo(encode(schema, "{'id':1,'note':null}"));
    }

    @Test
    void writingRefusesWhatTheSchemaWouldChange() {
        Avro ints = Avro.of(record("n", "'int'"));
        Avro millis = Avro.of(record("t", "{'type':'long','logicalType':'timestamp-millis'}"));

        assertThatThrownBy(() -> write(ints, row("n long", 1L << 40)))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining("in-0, offset 0: field 'n' is \"1099511627776\", which is not an int");
        assertThatThrownBy(() -> write(ints, row("n int", (Object) null))).hasMessageContaining("field 'n' is null");
        assertThatThrownBy(() -> write(millis, row("t string", "2024-01-01T00:00:00.000001Z")))
                .hasMessageContaining("last three digits would be lost");
        assertThatThrownBy(() -> ints.encoder(Schemas.parse("m int")))
                .isExactlyInstanceOf(PipelineException.class)
                .hasMessageContaining("no column 'n'");
        assertThatThrownBy(() -> ints.encoder(Schemas.parse("n list<int>"))).hasMessageContaining("needs int");
    }

    @Test
    void decodingAllocatesNothingForARow() throws IOException {
        RandomAvro random = new RandomAvro(5);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (int i = 0; i < 20; i++) {
            Schema schema = random.record(2);
            byte[] message = encode(schema, random.datum(schema), false);
            Decoder decoder = Avro.of(schema.toString()).decoder();
            long allocated = 0;
            for (int pass = 0; pass < 2; pass++) {
                decoder.clear();
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int row = 0; row < 2000; row++) {
                    decoder.decode(message, 0, message.length);
                }
                allocated = threads.getCurrentThreadAllocatedBytes() - before;
            }
            assertThat(allocated).as(schema.toString()).isLessThan(8000);
        }
    }
}
