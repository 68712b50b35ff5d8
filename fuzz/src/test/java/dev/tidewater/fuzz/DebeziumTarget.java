package dev.tidewater.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Column;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Header;
import dev.tidewater.spi.Learner;
import dev.tidewater.spi.OutgrownSchemaException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;

/**
 * Change events in JSON, with the key on the first line. Learning from one must settle at once, and every column must
 * then get its row, or none.
 */
record DebeziumTarget(Format format) implements Target {
    private static final String ROW = "{'type':'struct','optional':true,'fields':[{'type':'int32','field':'id'},"
            + "{'type':'bytes','name':'org.apache.kafka.connect.data.Decimal','optional':true,"
            + "'parameters':{'scale':'2','connect.decimal.precision':'9'},'field':'price'},"
            + "{'type':'int32','name':'io.debezium.time.Date','optional':true,'field':'day'},"
            + "{'type':'string','optional':true,'field':'name'}],'field':";
    private static final String CREATE =
            "{'before':null,'after':{'id':1,'price':'BOI=','day':19791,'name':'é'},'source':{'lsn':7},'op':'c'}";

    @Override
    public List<byte[]> seeds() {
        return Target.quoted(
                "{'id':1}\n" + CREATE,
                "{'id':1}\n{'op':'u','before':{'id':1},'after':{'id':1,'name':'__debezium_unavailable_value'}}",
                "{'id':1}\n{'before':{'id':1,'name':'a'},'after':null,'op':'d'}",
                "{'schema':{'type':'struct','fields':[{'type':'int32','field':'id'}]},'payload':{'id':1}}\n"
                        + "{'schema':{'type':'struct','fields':[" + ROW + "'before'}," + ROW + "'after'}]},'payload':"
                        + CREATE + "}");
    }

    @Override
    public boolean check(byte[] input) {
        String[] lines = new String(input, ISO_8859_1).split("\n", 2);
        byte[] value = lines[lines.length - 1].getBytes(ISO_8859_1);
        Event event = new Event(
                lines.length < 2 ? null : ByteBuffer.wrap(lines[0].getBytes(ISO_8859_1)), ByteBuffer.wrap(value));
        String learned = learn("", value, event);
        Target.requireEqual(learn(learned, value, event), learned, "Learning from the same event again");
        Decoder decoder;
        try {
            decoder = format.knowing(learned).decoder();
        } catch (PipelineException e) {
            Target.requireEqual(String.valueOf(e.getMessage()).contains("that name is taken"), true, e.toString());
            return false;
        }
        int rows;
        try {
            rows = decoder.decode(value, 0, value.length, event) ? 1 : 0;
        } catch (BadRecordException | OutgrownSchemaException e) {
            // A source makes a bad record of a message that outgrows the schema and teaches nothing.
            rows = 0;
        }
        for (Column column : decoder.columns()) {
            Target.requireEqual(column.size(), rows, "Counting a column's rows");
        }
        return rows == 1 && !Rows.row(decoder.columns(), 0).isEmpty();
    }

    private String learn(String learned, byte[] value, Event event) {
        Learner learner = format.learner(learned);
        learner.observe(value, 0, value.length, event);
        return learner.learned();
    }

    private record Event(ByteBuffer key, ByteBuffer value) implements Envelope {
        @Override
        public String topic() {
            return "changes";
        }

        @Override
        public int partition() {
            return 0;
        }

        @Override
        public List<Header> headers() {
            return List.of();
        }

        @Override
        public byte[] lastHeader(String name) {
            return null;
        }

        @Override
        public Instant timestamp() {
            return null;
        }
    }
}
