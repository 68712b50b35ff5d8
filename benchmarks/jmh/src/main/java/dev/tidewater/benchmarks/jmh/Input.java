package dev.tidewater.benchmarks.jmh;

import dev.tidewater.benchmarks.data.Messages;
import dev.tidewater.benchmarks.data.Shape;
import dev.tidewater.benchmarks.data.Shapes;
import dev.tidewater.column.Batch;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Decoder;
import dev.tidewater.text.Json;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;

/** {@link #ROWS} messages of one shape, as text and as columns. Where they are too big to hold, some repeat. */
final class Input {
    static final int ROWS = 1 << 18;

    private static final int MAX_BATCH_ROWS = 8192;
    private static final int MAX_BATCH_BYTES = 4 << 20;
    private static final int MAX_DISTINCT_BATCHES = ROWS / MAX_BATCH_ROWS;

    private final Json format;
    private final Decoder decoder;
    private final LongColumn offsets = new LongColumn();
    private final List<Fetch> fetches = new ArrayList<>();
    private final List<Batch> batches = new ArrayList<>();

    /** Messages back to back, as a consumer gets them. */
    private record Fetch(byte[] bytes, int[] starts) {}

    Input(String shapeName) {
        Shape shape = Shapes.named(shapeName);
        format = Json.of(Shape.columnsOf(shape.schema()));
        decoder = format.decoder();
        Messages messages = new Messages(shape, 1);
        // A power of two, so that the batches add up to ROWS.
        int batchRows = Integer.highestOneBit(Math.min(MAX_BATCH_ROWS, MAX_BATCH_BYTES / messages.next().length));
        for (int row = 0; row < batchRows; row++) {
            offsets.append(row);
        }
        for (int i = 0; i < ROWS / batchRows; i++) {
            boolean distinct = i < MAX_DISTINCT_BATCHES;
            fetches.add(distinct ? fetch(messages, batchRows) : fetches.get(i - MAX_DISTINCT_BATCHES));
            batches.add(distinct ? decode(fetches.get(i), format.decoder()) : batches.get(i - MAX_DISTINCT_BATCHES));
        }
    }

    Schema schema() {
        return format.schema();
    }

    /** The rows, already decoded. */
    List<Batch> batches() {
        return batches;
    }

    /** Decodes the messages afresh, and lends each batch. */
    void decodeTo(Consumer<Batch> next) {
        for (Fetch fetch : fetches) {
            next.accept(decode(fetch, decoder));
        }
    }

    private Batch decode(Fetch fetch, Decoder into) {
        into.clear();
        int[] starts = fetch.starts();
        for (int row = 0; row < offsets.size(); row++) {
            into.decode(fetch.bytes(), starts[row], starts[row + 1] - starts[row]);
        }
        return new Batch(schema(), into.columns(), "messages", offsets);
    }

    private static Fetch fetch(Messages messages, int rows) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int[] starts = new int[rows + 1];
        for (int row = 0; row < rows; row++) {
            bytes.writeBytes(messages.next());
            starts[row + 1] = bytes.size();
        }
        return new Fetch(bytes.toByteArray(), starts);
    }
}
