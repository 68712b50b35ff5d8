package dev.tidewater.benchmarks.data;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Timestamp;
import dev.tidewater.benchmarks.contender.EventSchemas;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;

/** Encodes rows of the shape {@code events} by {@link EventSchemas}, with each format's own library. */
public final class BinaryEvents {
    private static final int LONGEST_MESSAGE = 512;
    private static final Schema AVRO = new Schema.Parser().parse(EventSchemas.avro());
    private static final GenericDatumWriter<GenericData.Record> AVRO_WRITER = new GenericDatumWriter<>(AVRO);
    private static final Set<Object> PROTO3_DEFAULTS = Set.of(0, 0L, 0.0, false);

    private BinaryEvents() {}

    /** The next row as a bare Avro datum. */
    public static byte[] nextAsAvro(Messages rows) {
        List<?> row = rows.nextRow();
        GenericData.Record record = new GenericData.Record(AVRO);
        for (int i = 0; i < row.size(); i++) {
            record.put(i, row.get(i) instanceof Instant time ? (Object) time.toEpochMilli() : row.get(i));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(LONGEST_MESSAGE);
        try {
            AVRO_WRITER.write(record, EncoderFactory.get().directBinaryEncoder(bytes, null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** The next row as a bare Protobuf message, without defaults, as a generated class would write it. */
    public static byte[] nextAsProtobuf(Messages rows) {
        List<?> row = rows.nextRow();
        byte[] bytes = new byte[LONGEST_MESSAGE];
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        try {
            for (int i = 0; i < row.size(); i++) {
                Object value = row.get(i);
                if (value != null && !PROTO3_DEFAULTS.contains(value)) {
                    write(out, i + 1, value);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Arrays.copyOf(bytes, out.getTotalBytesWritten());
    }

    private static void write(CodedOutputStream out, int field, Object value) throws IOException {
        if (value instanceof String text) {
            out.writeString(field, text);
        } else if (value instanceof Instant time) {
            out.writeMessage(
                    field,
                    Timestamp.newBuilder()
                            .setSeconds(time.getEpochSecond())
                            .setNanos(time.getNano())
                            .build());
        } else if (value instanceof Double number) {
            out.writeDouble(field, number);
        } else if (value instanceof Boolean flag) {
            out.writeBool(field, flag);
        } else {
            out.writeInt64(field, ((Number) value).longValue());
        }
    }
}
