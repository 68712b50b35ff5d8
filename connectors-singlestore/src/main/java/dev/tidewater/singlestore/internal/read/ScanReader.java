package dev.tidewater.singlestore.internal.read;

import dev.tidewater.BadRecordException;
import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.singlestore.internal.sql.Session;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Streams one range after another, each by one statement, a batch at a time. */
public final class ScanReader implements SplitReader {
    private static final int BATCH_ROWS = 4096;
    private static final long BATCH_BYTES = 4L << 20;
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

    private final Scan scan;
    private final Shape shape;
    private final @Nullable Key key;
    private final Session session;
    private final List<Column> columns;
    private final List<ColumnReaders.Reader> readers;
    private final LongColumn offsets = new LongColumn();
    private final Deque<SplitRange> ranges = new ArrayDeque<>();
    private @Nullable ResultSet result;
    private long end;
    private long offset;
    private long bytes;
    private long nextLookNanos = System.nanoTime();

    public ScanReader(Scan scan, Shape shape) {
        this.scan = scan;
        this.shape = shape;
        key = shape.key();
        session = scan.session();
        columns = Columns.of(shape.schema().asStruct());
        readers = IntStream.range(0, columns.size())
                .mapToObj(i -> ColumnReaders.of(
                        shape.schema().columns().get(i), shape.columns().get(i)))
                .toList();
    }

    @Override
    public void assign(List<SplitRange> more) {
        ranges.addAll(more);
    }

    @Override
    public void poll(Duration timeout, Output output) {
        SplitRange range = ranges.peek();
        try {
            if (range == null || (result == null && !open(range))) {
                LockSupport.parkNanos(timeout.toNanos());
            } else {
                read(range, Objects.requireNonNull(result), output);
            }
        } catch (SQLException e) {
            throw session.failure(e);
        }
    }

    @Override
    public void close() {
        session.close();
    }

    /** Returns whether there is a row to read, or an end to report. */
    private boolean open(SplitRange range) throws SQLException {
        if (key == null && range.from() > 0) {
            throw new PipelineException(
                    scan.name() + " has no order, so it cannot be read on from row " + range.from());
        }
        end = range.to();
        if (key != null && end == SplitRange.ENDLESS) {
            if (System.nanoTime() - nextLookNanos < 0) {
                return false;
            }
            end = key.span(session, scan).map(Key.Span::to).orElse(range.from());
            nextLookNanos = System.nanoTime() + BETWEEN_LOOKS.toNanos();
            if (end <= range.from()) {
                return false;
            }
        }
        result = session.stream(shape.select(scan.from(), range.from(), end));
        offset = -1;
        step(result);
        return true;
    }

    /**
     * A poll ends only where reading could begin again: between two values of the key. Rows without a key have no such
     * place, since another statement may give them in another order, so they are committed all together or not at all.
     */
    private void read(SplitRange range, ResultSet rows, Output output) throws SQLException {
        String split = range.split().id();
        boolean mayPause = key != null || (!output.storesProgress() && shape.limit() == null);
        boolean emitted = false;
        while (offset < end) {
            long current = offset;
            append(rows, split, output);
            step(rows);
            if (offsets.size() >= BATCH_ROWS || bytes >= BATCH_BYTES) {
                emit(split, output);
                emitted = true;
            }
            if (emitted && mayPause && offset > current) {
                break;
            }
        }
        emit(split, output);
        output.advance(split, offset);
        if (offset == end) {
            rows.getStatement().close();
            result = null;
            ranges.remove();
            if (end < range.to()) {
                ranges.add(new SplitRange(range.split(), end, range.to()));
            }
        }
    }

    /** Moves to the next row and its offset, or else to the end. */
    private void step(ResultSet rows) throws SQLException {
        if (!rows.next()) {
            offset = end;
        } else {
            offset = key == null ? offset + 1 : key.read(rows, columns.size() + 1);
        }
    }

    private void append(ResultSet row, String split, Output output) throws SQLException {
        for (int i = 0; i < columns.size(); i++) {
            try {
                bytes += readers.get(i).append(row, i + 1, columns.get(i));
            } catch (BadRecordException e) {
                Columns.truncate(columns, offsets.size());
                String reason = "column '" + shape.columns().get(i).name() + "' is " + e.reason();
                // The rows before it go first, since a limit may need no more than those.
                emit(split, output);
                output.reject(new BadRecordException(reason, e).at(split, offset), null);
                return;
            }
        }
        offsets.append(offset);
    }

    private void emit(String split, Output output) {
        if (Thread.currentThread().isInterrupted()) {
            throw new PipelineException("interrupted while reading " + scan.name());
        }
        if (offsets.size() > 0) {
            output.emit(new Batch(shape.schema(), columns, split, offsets));
            Columns.truncate(columns, 0);
            offsets.clear();
            bytes = 0;
        }
    }
}
