package dev.tidewater.testkit.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Columns;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import dev.tidewater.testkit.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Schema;

/** Reads a small batch from each of its ranges at every poll. */
public final class MemoryReader implements SplitReader {
    private static final int RECORDS_PER_BATCH = 100;

    private final MemoryLog log;
    private final Schema schema;
    private final List<SplitRange> remaining = new ArrayList<>();

    public MemoryReader(MemoryLog log, Schema schema) {
        this.log = log;
        this.schema = schema;
        log.connections().incrementAndGet();
    }

    @Override
    public void assign(List<SplitRange> ranges) {
        remaining.addAll(ranges);
    }

    @Override
    public void poll(Duration timeout, Output output) {
        long version = log.version();
        List<SplitRange> before = List.copyOf(remaining);
        remaining.replaceAll(range -> read(range, output));
        remaining.removeIf(range -> range.length() == 0);
        if (remaining.equals(before)) {
            try {
                log.awaitChange(version, timeout);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new PipelineException("interrupted while waiting for records", e);
            }
        }
    }

    @Override
    public void close() {
        log.connections().decrementAndGet();
    }

    /** Returns what is left of the range. */
    private SplitRange read(SplitRange range, Output output) {
        String split = range.split().id();
        MemoryLog.Slice slice = log.read(split, range.from(), range.to(), RECORDS_PER_BATCH);
        List<Row> rows = new ArrayList<>();
        for (MemoryLog.Entry record : slice.entries()) {
            if (record.badBecause() != null) {
                output.reject(new BadRecordException(record.badBecause()).at(split, record.offset()), null);
            } else if (record.row() == null) {
                output.count(Counter.TOMBSTONES, 1);
            } else {
                rows.add(record.row());
            }
        }
        if (!rows.isEmpty()) {
            Batch batch = Batches.of(schema, rows);
            output.count(Counter.BYTES_READ, Columns.dataBytes(batch.columns()));
            output.emit(batch);
        }
        if (slice.next() > range.from()) {
            output.advance(split, slice.next());
            log.markRead(split, slice.next());
        }
        return new SplitRange(range.split(), slice.next(), range.to());
    }
}
