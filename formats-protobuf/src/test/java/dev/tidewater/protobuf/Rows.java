package dev.tidewater.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Decoder;
import dev.tidewater.value.Schemas;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;

/** Single rows into and out of a format. */
final class Rows {
    private Rows() {}

    static Protobuf proto3(String fields) {
        return Protobuf.of("syntax = 'proto3'; message M { " + fields + " }", "M");
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    /** Decodes a message that lies between other bytes, and returns its row. */
    static List<Object> append(Decoder decoder, byte[] message) {
        byte[] padded = new byte[message.length + 3 + message.length % 11];
        Arrays.fill(padded, (byte) 1);
        System.arraycopy(message, 0, padded, 3, message.length);
        decoder.decode(padded, 3, message.length);
        return decoder.columns().stream()
                .map(column -> JavaValues.get(column, column.size() - 1))
                .toList();
    }

    static List<Object> row(Format format, byte[] message) {
        return append(format.decoder(), message);
    }

    static String read(Format format, String hex) {
        return row(format, hex(hex)).toString();
    }

    static String refusal(Format format, byte[] message) {
        Decoder decoder = format.decoder();
        BadRecordException failure = catchThrowableOfType(BadRecordException.class, () -> append(decoder, message));
        assertThat(failure).isNotNull();
        assertThat(Columns.dataBytes(decoder.columns())).isZero();
        return failure.reason();
    }

    static List<byte[]> encode(Format format, Schema schema, List<Column> columns) {
        LongColumn offsets = new LongColumn();
        LongStream.range(0, columns.get(0).size()).forEach(offsets::append);
        BytesColumn messages = format.encoder(schema).encode(new Batch(schema, columns, "in-0", offsets));
        return IntStream.range(0, messages.size())
                .mapToObj(row -> Arrays.copyOfRange(messages.bytes(), messages.start(row), messages.end(row)))
                .toList();
    }

    static byte[] write(Format format, String columns, Object... values) {
        Schema schema = Schemas.parse(columns);
        List<Column> row = Columns.of(schema.asStruct());
        for (int i = 0; i < values.length; i++) {
            JavaValues.append(row.get(i), values[i]);
        }
        return encode(format, schema, row).get(0);
    }

    /** Reads a message and writes its row again. */
    static byte[] rewritten(Format format, byte[] message) {
        Decoder decoder = format.decoder();
        append(decoder, message);
        return encode(format, format.schema(), decoder.columns()).get(0);
    }
}
