package dev.tidewater.kafka.internal;

import dev.tidewater.Counter;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.SplitReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Decodes messages of one partition at a time into a batch that is small enough to stay in cache. */
final class BatchBuilder {
    static final int MAX_ROWS = 8192;
    private static final int MAX_BYTES = 4 << 20;

    private final Schema schema;
    private final Decoder decoder;
    private final List<Column> extraColumns = new ArrayList<>();
    private final ExtraColumn.Filler[] fillers;
    private final LongColumn offsets = new LongColumn();
    private long bytes;
    private long tombstones;

    BatchBuilder(RowLayout layout) {
        schema = layout.schema();
        decoder = layout.format().decoder();
        fillers = new ExtraColumn.Filler[layout.extras().size()];
        int first = schema.columns().size() - fillers.length;
        for (int i = 0; i < fillers.length; i++) {
            Column column = Column.of(schema.columns().get(first + i).type());
            extraColumns.add(column);
            fillers[i] = layout.extras().get(i).fillerOf(column);
        }
    }

    /** After this has thrown, the batch is in no state to be emitted. */
    void add(ConsumerRecord<ByteBuffer, ByteBuffer> message) {
        bytes += Math.max(0, message.serializedKeySize());
        ByteBuffer value = message.value();
        if (value == null) {
            tombstones++;
            return;
        }
        int length = value.remaining();
        decoder.decode(value.array(), value.arrayOffset() + value.position(), length);
        for (ExtraColumn.Filler filler : fillers) {
            filler.append(message);
        }
        offsets.append(message.offset());
        bytes += length;
    }

    boolean isFull() {
        return offsets.size() >= MAX_ROWS || bytes >= MAX_BYTES;
    }

    /** Hands over the rows and their counts, and starts again. */
    void emit(String split, Messages messages, SplitReader.Output output) {
        if (!messages.inOrder().isEmpty()) {
            List<Column> columns = new ArrayList<>(decoder.columns());
            columns.addAll(extraColumns);
            output.emit(new Batch(schema, columns, split, offsets), messages);
            long skippedFields = decoder.skippedFields();
            for (ExtraColumn.Filler filler : fillers) {
                skippedFields += filler.takeSkippedFields();
            }
            count(output, Counter.SKIPPED_FIELDS, skippedFields);
            decoder.clear();
            Columns.truncate(extraColumns, 0);
            offsets.clear();
        }
        count(output, Counter.TOMBSTONES, tombstones);
        count(output, Counter.BYTES_READ, bytes);
        tombstones = 0;
        bytes = 0;
    }

    private static void count(SplitReader.Output output, Counter counter, long amount) {
        if (amount > 0) {
            output.count(counter, amount);
        }
    }
}
