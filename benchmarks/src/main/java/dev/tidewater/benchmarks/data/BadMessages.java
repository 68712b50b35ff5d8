package dev.tidewater.benchmarks.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** One partition's bad messages: well-formed JSON whose {@code amount} is no number, so that a row fails half-way. */
public final class BadMessages {
    /** One message in so many is bad. */
    public static final int EVERY = 100;

    /** The columns of a table of dead letters that the checksum covers. */
    public static final Schema LETTERS = new Schema(
            NestedField.optional(1, "source_partition", Types.IntegerType.get()),
            NestedField.optional(2, "source_offset", Types.LongType.get()),
            NestedField.optional(3, "value", Types.BinaryType.get()));

    private final Messages rows;
    private final int partition;
    private final Checksum.Accumulator letters = new Checksum.Accumulator(LETTERS.asStruct());

    /** Their other values differ from those of any partition's good messages. */
    public BadMessages(Shape shape, int partition) {
        this.rows = new Messages(shape, -1L - partition);
        this.partition = partition;
    }

    /** Whether the message at this offset is bad. */
    public static boolean isAt(long offset) {
        return offset % EVERY == EVERY - 1;
    }

    /** The next one, which is to lie at this offset. */
    public byte[] next(long offset) {
        String text = new String(rows.json(rows.draw()), UTF_8)
                .replaceFirst("\"amount\":(\\d+)\\.(\\d+)", "\"amount\":\"$1,$2\"");
        letters.add(List.of(partition, offset, text));
        return text.getBytes(UTF_8);
    }

    /** The checksum of their dead letters so far. */
    public Checksum checksum() {
        return letters.total();
    }
}
