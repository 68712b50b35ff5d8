package dev.tidewater.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.tidewater.BadRecordException;
import dev.tidewater.Format;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.spi.Decoder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.StructLike;

/** Decodes messages into plain values, with a struct as the list of its fields, and checks the decoder's contract. */
final class Rows {
    // Each would complete or change a message that a decoder read past the end of.
    private static final List<String> NEIGHBOURS = List.of("", "\"}]}\"}]}\"}]}", "77777777}}}}}}}}", "}}}}}}}}}");

    private Rows() {}

    static List<Object> row(Format format, String message) {
        return row(format.decoder(), message.getBytes(UTF_8));
    }

    /** Decodes the message alone in its array, and between other bytes. All must give the same row, or all fail. */
    static List<Object> row(Decoder decoder, byte[] message) {
        List<Object> outcomes = NEIGHBOURS.stream()
                .map(neighbour -> outcome(decoder, message, neighbour.getBytes(UTF_8)))
                .toList();
        if (outcomes.get(0) instanceof BadRecordException failure) {
            assertThat(outcomes).allSatisfy(outcome -> assertThat(outcome).hasToString(failure.toString()));
            throw failure;
        }
        assertThat(outcomes).containsOnly(outcomes.get(0));
        return lastRow(decoder);
    }

    static String refusal(Format format, String message) {
        return refusal(format, message.getBytes(UTF_8));
    }

    static String refusal(Format format, byte[] message) {
        return refusal(format.decoder(), message);
    }

    static String refusal(Decoder decoder, byte[] message) {
        BadRecordException failure = catchThrowableOfType(BadRecordException.class, () -> row(decoder, message));
        assertThat(failure).as("the refusal of %s", new String(message, UTF_8)).isNotNull();
        return failure.reason();
    }

    /** Decodes once, with nothing around the message. */
    static Decoder decode(Decoder decoder, String message) {
        byte[] bytes = message.getBytes(UTF_8);
        decoder.decode(bytes, 0, bytes.length);
        return decoder;
    }

    static Format serialized(Format format) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream output = new ObjectOutputStream(bytes)) {
            output.writeObject(format);
        }
        return (Format) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static List<Object> lastRow(Decoder decoder) {
        List<Object> row = new ArrayList<>();
        decoder.columns().forEach(column -> row.add(plain(JavaValues.get(column, column.size() - 1))));
        return row;
    }

    static Object plain(Object value) {
        if (value instanceof StructLike struct) {
            List<Object> fields = new ArrayList<>();
            for (int i = 0; i < struct.size(); i++) {
                fields.add(plain(struct.get(i, Object.class)));
            }
            return fields;
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> entries = new LinkedHashMap<>();
            map.forEach((key, entry) -> entries.put(plain(key), plain(entry)));
            return entries;
        }
        if (value instanceof byte[] fixed) {
            return Arrays.toString(fixed);
        }
        return value instanceof List<?> list ? list.stream().map(Rows::plain).toList() : value;
    }

    private static Object outcome(Decoder decoder, byte[] message, byte[] neighbour) {
        byte[] bytes = Arrays.copyOf(neighbour, message.length + 2 * neighbour.length);
        System.arraycopy(message, 0, bytes, neighbour.length, message.length);
        System.arraycopy(neighbour, 0, bytes, neighbour.length + message.length, neighbour.length);
        int rows = size(decoder);
        List<Object> before = state(decoder);
        try {
            decoder.decode(bytes, neighbour.length, message.length);
        } catch (BadRecordException e) {
            assertThat(state(decoder)).as("the columns after a failure").isEqualTo(before);
            return e;
        }
        assertThat(decoder.columns()).extracting(Column::size).containsOnly(rows + 1);
        return lastRow(decoder);
    }

    private static int size(Decoder decoder) {
        return decoder.columns().isEmpty() ? 0 : decoder.columns().get(0).size();
    }

    private static List<Object> state(Decoder decoder) {
        List<Column> columns = decoder.columns();
        return List.of(
                columns.stream()
                        .map(column -> List.of(column.size(), column.nullCount()))
                        .toList(),
                Columns.dataBytes(columns),
                decoder.skippedFields(),
                size(decoder) == 0 ? List.of() : lastRow(decoder));
    }
}
