package dev.tidewater.iceberg.internal.read;

import dev.tidewater.PipelineException;
import dev.tidewater.column.Batch;
import dev.tidewater.column.Column;
import dev.tidewater.column.Columns;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Reads its ranges one after another, a batch at each poll. */
final class TableReader implements SplitReader {
    private final TableName name;
    private final Schema schema;
    private final Deque<SplitRange> waiting = new ArrayDeque<>();
    private final LongColumn offsets = new LongColumn();
    private final Storage storage;
    private @Nullable Cursor cursor;

    TableReader(TableName name, Schema schema) {
        this.name = name;
        this.schema = schema;
        this.storage = new Storage(name);
    }

    @Override
    public void assign(List<SplitRange> ranges) {
        for (SplitRange range : ranges) {
            if (range.split() instanceof TableSplit.Refusal refusal) {
                throw new PipelineException(refusal.reason());
            }
        }
        waiting.addAll(ranges);
    }

    @Override
    public void poll(Duration timeout, Output output) {
        if (cursor == null) {
            if (waiting.isEmpty()) {
                LockSupport.parkNanos(timeout.toNanos());
                return;
            }
            cursor = new Cursor(waiting.remove());
        }
        if (!cursor.readOn(output)) {
            cursor = null;
        }
    }

    @Override
    public void close() {
        try (storage) {
            if (cursor != null) {
                cursor.closePiece();
            }
        } catch (RuntimeException e) {
            throw name.cannotRead(e);
        }
    }

    /** The place in one range. */
    private final class Cursor {
        private final SplitRange range;
        private final String split;
        private int piece = -1;
        private long pieceStart;
        private long pieceEnd;
        private String place = "table " + name;
        private @Nullable Rows rows;

        Cursor(SplitRange range) {
            this.range = range;
            this.split = range.split().id();
        }

        /** Returns false once it has advanced to the end of the range. */
        boolean readOn(Output output) {
            List<Column> columns = read();
            if (columns == null) {
                output.advance(split, range.to());
                return false;
            }
            int size = offsets.size();
            while (size > 0 && offsets.get(size - 1) >= range.to()) {
                size--;
            }
            boolean done = size < offsets.size() || (size > 0 && offsets.get(size - 1) == range.to() - 1);
            if (size > 0) {
                offsets.truncate(size);
                Columns.truncate(columns, size);
                output.emit(new Batch(schema, columns, split, offsets));
            }
            if (done) {
                closePiece();
                output.advance(split, range.to());
            } else if (size > 0) {
                output.advance(split, offsets.get(size - 1) + 1);
            }
            return !done;
        }

        void closePiece() {
            try (Rows open = rows) {
                rows = null;
            } catch (IOException e) {
                throw name.cannotRead(new UncheckedIOException(e));
            }
        }

        private @Nullable List<Column> read() {
            offsets.clear();
            try {
                for (Rows open = open(); open != null; open = open()) {
                    List<Column> columns = open.next(offsets);
                    if (columns != null) {
                        positionsToOffsets();
                        return columns;
                    }
                    closePiece();
                }
                return null;
            } catch (RuntimeException e) {
                throw name.catalog().faults().translate("Cannot read " + place, e);
            }
        }

        private void positionsToOffsets() {
            long[] values = offsets.values();
            for (int i = 0; i < offsets.size(); i++) {
                values[i] += pieceStart;
            }
            if (offsets.size() > 0 && values[offsets.size() - 1] >= pieceEnd) {
                throw new IllegalStateException(
                        "it holds more than the " + (pieceEnd - pieceStart) + " rows that the table's manifest says");
            }
        }

        /** Returns the piece that is being read, or the next, or null if the range has no more. */
        private @Nullable Rows open() {
            while (rows == null && pieceEnd < range.to()) {
                piece++;
                pieceStart = pieceEnd;
                long first = Math.max(0, range.from() - pieceStart);
                if (range.split() instanceof MetadataSplit metadata) {
                    pieceEnd = metadata.end();
                    rows = metadata.open(schema, first);
                } else if (range.split() instanceof FileSplit files
                        && piece < files.pieces().size()) {
                    FileSplit.Piece next = files.pieces().get(piece);
                    pieceEnd += next.offsets();
                    place = next.task().file().location() + " of table " + name;
                    rows = pieceEnd > range.from()
                            ? storage.opener(files.access(), schema).open(next, files.access(), first)
                            : null;
                } else {
                    break;
                }
            }
            return rows;
        }
    }
}
