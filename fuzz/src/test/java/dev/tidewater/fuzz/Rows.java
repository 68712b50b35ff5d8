package dev.tidewater.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Decoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;

/** Rows as nested lists that can be compared. */
final class Rows {
    /** It would complete or change a message that a decoder read past the end of. */
    private static final byte[] NEIGHBOUR = "77\"}]}\"}]}77777777".getBytes(UTF_8);

    private Rows() {}

    /**
     * Returns a message's row, or nothing for a bad record. The message is decoded twice, alone and between other
     * bytes, which must make no difference, and the decoder is left with a row for each.
     */
    static Optional<List<Object>> decode(Decoder decoder, byte[] message) {
        decoder.clear();
        byte[] padded = ByteBuffer.allocate(message.length + 2 * NEIGHBOUR.length)
                .put(NEIGHBOUR)
                .put(message)
                .put(NEIGHBOUR)
                .array();
        Optional<List<Object>> alone = append(decoder, message, 0, message.length, 0);
        Target.requireEqual(
                append(decoder, padded, NEIGHBOUR.length, message.length, alone.isPresent() ? 1 : 0),
                alone,
                "A message between other bytes");
        return alone;
    }

    static List<Object> row(List<Column> columns, int row) {
        return columns.stream()
                .map(column -> plain(JavaValues.get(column, row)))
                .toList();
    }

    static Batch batch(Schema schema, List<Column> columns) {
        LongColumn offsets = new LongColumn();
        for (int row = 0; row < columns.get(0).size(); row++) {
            offsets.append(row);
        }
        return new Batch(schema, columns, "split", offsets);
    }

    private static Optional<List<Object>> append(Decoder decoder, byte[] bytes, int offset, int length, int row) {
        boolean taken = true;
        try {
            decoder.decode(bytes, offset, length);
        } catch (BadRecordException e) {
            taken = false;
        }
        for (Column column : decoder.columns()) {
            Target.requireEqual(column.size(), taken ? row + 1 : row, "Counting a column's rows");
        }
        return taken ? Optional.of(row(decoder.columns(), row)) : Optional.empty();
    }

    private static Object plain(Object value) {
        List<Object> parts = new ArrayList<>();
        if (value instanceof StructLike struct) {
            for (int i = 0; i < struct.size(); i++) {
                parts.add(plain(struct.get(i, Object.class)));
            }
        } else if (value instanceof Map<?, ?> map) {
            map.forEach((key, entry) -> parts.add(Arrays.asList(plain(key), plain(entry))));
        } else if (value instanceof List<?> list) {
            list.forEach(element -> parts.add(plain(element)));
        } else {
            return value instanceof byte[] fixed ? ByteBuffer.wrap(fixed) : value;
        }
        return parts;
    }
}
