package dev.tidewater.internal.reject;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.Sink;
import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.JavaValues;
import dev.tidewater.column.ListColumn;
import dev.tidewater.column.LongColumn;
import dev.tidewater.column.StructColumn;
import dev.tidewater.internal.side.Anchor;
import dev.tidewater.internal.side.Destinations;
import dev.tidewater.internal.side.Side;
import dev.tidewater.internal.side.SideStaged;
import dev.tidewater.internal.side.SideWriter;
import dev.tidewater.spi.Envelope;
import dev.tidewater.spi.Header;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.Staged;
import dev.tidewater.value.Schemas;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Writes dead letters as the rows of a side table. */
final class LetterTable implements Letters {
    static final Schema SCHEMA = Schemas.parse("pipeline string not null, split string not null,"
            + " source_offset long not null, topic string, source_partition int, source_timestamp timestamptz,"
            + " failed_at timestamptz not null, step string not null, cause string not null, payload string not null,"
            + " key binary, value binary, headers list<struct<key: string, value: binary>>");

    private static final int BATCH_ROWS = 1024;
    private static final int BATCH_BYTES = 1 << 20;

    private final String pipeline;
    private final SideWriter writer;
    private final Destinations destinations;
    private final List<Column> columns = Columns.of(SCHEMA.asStruct());
    private final LongColumn offsets = new LongColumn();
    private long bytes;

    LetterTable(Sink sink, Anchor anchor, LongSupplier memoryLimit) {
        pipeline = anchor.pipeline();
        writer = new SideWriter(new Side(sink, null), anchor, SCHEMA, memoryLimit);
        destinations = new Destinations(anchor);
    }

    @Override
    public void add(Letter letter) {
        boolean isStored = !writer.admit(letter.split(), letter.offset());
        destinations.addLetter(letter.split(), letter.offset(), isStored);
        if (isStored) {
            return;
        }
        Envelope message = letter.ofTopic();
        Iterator<Column> next = columns.iterator();
        JavaValues.append(next.next(), pipeline);
        JavaValues.append(next.next(), letter.split());
        ((LongColumn) next.next()).append(letter.offset());
        JavaValues.append(next.next(), message == null ? null : message.topic());
        JavaValues.append(next.next(), message == null ? null : message.partition());
        appendTime(next.next(), message == null ? null : message.timestamp());
        appendTime(next.next(), Instant.now());
        JavaValues.append(next.next(), letter.step());
        JavaValues.append(next.next(), letter.cause());
        JavaValues.append(next.next(), letter.payload().text());
        appendBytes(next.next(), letter.key());
        appendBytes(next.next(), letter.value());
        appendHeaders((ListColumn) next.next(), letter.headers());
        offsets.append(letter.offset());
        if (offsets.size() >= BATCH_ROWS || bytes >= BATCH_BYTES) {
            writeBatch();
        }
    }

    @Override
    public boolean isFull() {
        return writer.isFull();
    }

    @Override
    public List<Staged> flush(@Nullable List<SplitRange> unstored) {
        writeBatch();
        Optional<SideStaged> output = writer.flush();
        if (unstored == null) {
            Staged sums = destinations.flush(false);
            return output.isPresent() ? List.of(output.get(), sums) : List.of(sums);
        }
        output.ifPresent(staged -> writer.commit(staged, unstored));
        return List.of();
    }

    @Override
    public void close() {
        writer.close();
    }

    private void writeBatch() {
        if (offsets.size() == 0) {
            return;
        }
        try {
            writer.writeAdmitted(new Batch(SCHEMA, columns, "dead letter", offsets));
        } catch (BadRecordException e) {
            throw new PipelineException("the table of dead letters refused one: " + e.reason(), e);
        }
        Columns.truncate(columns, 0);
        offsets.clear();
        bytes = 0;
    }

    private void appendHeaders(ListColumn lists, List<Header> headers) {
        StructColumn pairs = (StructColumn) lists.elements();
        for (Header header : headers) {
            JavaValues.append(pairs.fields().get(0), header.name());
            appendBytes(pairs.fields().get(1), header.value() == null ? null : ByteBuffer.wrap(header.value()));
            pairs.endRow();
        }
        lists.endRow();
    }

    private void appendBytes(Column column, @Nullable ByteBuffer value) {
        if (value == null) {
            column.appendNull();
        } else {
            ((BytesColumn) column).append(value.array(), value.arrayOffset() + value.position(), value.remaining());
            bytes += value.remaining();
        }
    }

    // A producer can give a message a time that no column holds, which may be the very reason that it is here.
    private static void appendTime(Column column, @Nullable Instant time) {
        if (time == null || Math.abs(time.getEpochSecond()) >= Long.MAX_VALUE / 1_000_000) {
            column.appendNull();
        } else {
            ((LongColumn) column).append(time.getEpochSecond() * 1_000_000 + time.getNano() / 1000);
        }
    }
}
