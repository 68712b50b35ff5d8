package dev.tidewater.avro;

import dev.tidewater.Format;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Decoder;
import dev.tidewater.value.Schemas;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.iceberg.StructLike;

/** Messages as the Avro library writes and reads them, and rows as plain lists. JSON here may use single quotes. */
final class Datums {
    private Datums() {}

    static String json(String text) {
        return text.replace('\'', '"');
    }

    /** A record named R, from pairs of a name and what follows {@code "type":}. */
    static String record(String... namesAndTypes) {
        List<String> fields = new ArrayList<>();
        for (int i = 0; i < namesAndTypes.length; i += 2) {
            fields.add("{'name':'" + namesAndTypes[i] + "','type':" + namesAndTypes[i + 1] + "}");
        }
        return json("{'type':'record','name':'R','fields':[" + String.join(",", fields) + "]}");
    }

    static String nested(String name, String... namesAndTypes) {
        return record(namesAndTypes).replaceFirst("\"R\"", "\"" + name + "\"");
    }

    /** Encodes a datum that is given in Avro's JSON encoding. */
    static byte[] encode(String schemaJson, String datum) {
        Schema schema = new Schema.Parser().parse(json(schemaJson));
        try {
            Object value = new GenericDatumReader<>(schema)
                    .read(null, DecoderFactory.get().jsonDecoder(schema, json(datum)));
            return encode(schema, value, false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] encode(Schema schema, Object datum, boolean sizedBlocks) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BinaryEncoder encoder = sizedBlocks
                ? new EncoderFactory().configureBlockSize(64).blockingBinaryEncoder(bytes, null)
                : EncoderFactory.get().binaryEncoder(bytes, null);
        new GenericDatumWriter<>(schema).write(datum, encoder);
        encoder.flush();
        return bytes.toByteArray();
    }

    static Object decode(Schema schema, byte[] bytes) throws IOException {
        return new GenericDatumReader<>(schema).read(null, DecoderFactory.get().binaryDecoder(bytes, null));
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    static List<Object> read(Format format, byte[]... messages) {
        Decoder decoder = format.decoder();
        for (byte[] message : messages) {
            decoder.decode(message, 0, message.length);
        }
        return rows(decoder.columns());
    }

    static List<Object> rows(List<Column> columns) {
        return IntStream.range(0, columns.get(0).size())
                .mapToObj(row -> plain(columns.stream()
                        .map(column -> JavaValues.get(column, row))
                        .toList()))
                .toList();
    }

    /** Structs become lists, and bytes hexadecimal text. */
    static Object plain(Object value) {
        if (value instanceof StructLike struct) {
            return plain(IntStream.range(0, struct.size())
                    .mapToObj(i -> struct.get(i, Object.class))
                    .toList());
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Datums::plain).toList();
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            map.forEach((key, entry) -> entries.put(key, plain(entry)));
            return entries;
        }
        if (value instanceof ByteBuffer buffer) {
            return HexFormat.of().formatHex(buffer.array(), buffer.position(), buffer.limit());
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
    }

    static Batch batch(org.apache.iceberg.Schema schema, List<Column> columns) {
        LongColumn offsets = new LongColumn();
        IntStream.range(0, columns.get(0).size()).forEach(offsets::append);
        return new Batch(schema, columns, "in-0", offsets);
    }

    static Batch row(String columns, Object... values) {
        org.apache.iceberg.Schema schema = Schemas.parse(columns);
        List<Column> filled = Columns.of(schema.asStruct());
        for (int i = 0; i < values.length; i++) {
            JavaValues.append(filled.get(i), values[i]);
        }
        return batch(schema, filled);
    }

    static byte[] write(Format format, Batch batch) {
        return message(format.encoder(batch.schema()).encode(batch), 0);
    }

    static byte[] message(BytesColumn messages, int row) {
        return Arrays.copyOfRange(messages.bytes(), messages.start(row), messages.end(row));
    }
}
