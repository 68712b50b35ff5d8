package dev.tidewater.kafka.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.kafka.internal.fetch.KafkaEnvelope;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.SplitReader;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

/** Decodes one block of messages at a time into a batch. */
final class BatchBuilder {
    private final Schema schema;
    private final boolean takesRows;
    private final Decoder decoder;
    private final List<Column> extraColumns = new ArrayList<>();
    private final List<Column> emittedExtras = new ArrayList<>();
    private final ExtraColumn.Filler[] fillers;
    private final LongColumn offsets = new LongColumn();
    private boolean begun;
    private long bytes;
    private long tombstones;
    private long withoutRow;

    /** Takes whether there is anywhere for its rows to go; a lane that has no columns yet has no table. */
    BatchBuilder(RowLayout layout, Schema schema, boolean takesRows) {
        this.schema = schema;
        this.takesRows = takesRows;
        decoder = layout.format().decoder();
        fillers = new ExtraColumn.Filler[layout.extras().size()];
        for (int i = 0; i < fillers.length; i++) {
            ExtraColumn extra = layout.extras().get(i);
            boolean waiting = RowLayout.isWaiting(extra.type());
            Type type = waiting ? extra.type() : schema.asStruct().fieldType(extra.name());
            Column column = Column.of(type);
            extraColumns.add(column);
            if (!waiting) {
                emittedExtras.add(column);
            }
            fillers[i] = extra.fillerOf(column);
        }
    }

    /** Returns whether this is the first call since the last batch. */
    boolean begin() {
        boolean first = !begun;
        begun = true;
        return first;
    }

    /** After a bad record, the batch is as it was. */
    void add(KafkaEnvelope message) {
        bytes += Math.max(0, message.keyLength());
        boolean added = false;
        try {
            added = message.valueLength() < 0 ? addTombstone(message) : addValue(message);
        } finally {
            if (added) {
                offsets.append(message.offset());
            } else {
                Columns.truncate(extraColumns, offsets.size());
            }
        }
    }

    /** Whether small messages have made rows so large that the batch should end. */
    boolean isFull() {
        return decoder.isFull();
    }

    /** Hands over the rows and their counts, and starts again. */
    void emit(String split, Messages messages, SplitReader.Output output) {
        if (takesRows) {
            List<Column> columns = new ArrayList<>(decoder.columns());
            columns.addAll(emittedExtras);
            output.emit(new Batch(schema, columns, split, offsets), messages);
        }
        long skippedFields = decoder.skippedFields();
        for (ExtraColumn.Filler filler : fillers) {
            skippedFields += filler.takeSkippedFields();
        }
        count(output, Counter.SKIPPED_FIELDS, skippedFields);
        count(output, Counter.TOMBSTONES, tombstones);
        count(output, Counter.ROWS_READ, withoutRow);
        count(output, Counter.ROWS_DROPPED, withoutRow);
        count(output, Counter.BYTES_READ, bytes);
        decoder.clear();
        Columns.truncate(extraColumns, 0);
        offsets.clear();
        begun = false;
        tombstones = 0;
        withoutRow = 0;
        bytes = 0;
    }

    // The extra columns come first: a decoder that counts its own rows cannot have one taken back.
    private boolean addValue(KafkaEnvelope envelope) {
        bytes += envelope.valueLength();
        fillExtras(envelope);
        if (!decoder.decode(envelope.bytes(), envelope.valueStart(), envelope.valueLength(), envelope)) {
            withoutRow++;
            return false;
        }
        if (!takesRows) {
            decoder.clear();
            throw new BadRecordException("no message for its table has had a value yet, so there are no columns");
        }
        return true;
    }

    private boolean addTombstone(KafkaEnvelope envelope) {
        if (!decoder.decodeTombstone(envelope)) {
            tombstones++;
            return false;
        }
        try {
            fillExtras(envelope);
            return true;
        } catch (BadRecordException e) {
            Columns.truncate(decoder.columns(), offsets.size());
            throw e;
        }
    }

    private void fillExtras(KafkaEnvelope envelope) {
        for (ExtraColumn.Filler filler : fillers) {
            filler.append(envelope);
        }
    }

    private static void count(SplitReader.Output output, Counter counter, long amount) {
        if (amount > 0) {
            output.count(counter, amount);
        }
    }
}
