package dev.tidewater.files.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.Counter;
import dev.tidewater.column.Batch;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.RawRecord;
import dev.tidewater.spi.SplitRange;
import dev.tidewater.spi.SplitReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Reads its ranges one after another, a batch in each poll. */
public final class FileReader implements SplitReader {
    private final FileDecoder decoder;
    private final Inputs inputs;
    private final Queue<SplitRange> ranges = new ArrayDeque<>();
    private FileDecoder.@Nullable Cursor cursor;

    public FileReader(FileDecoder decoder, Inputs inputs) {
        this.decoder = decoder;
        this.inputs = inputs;
    }

    @Override
    public void assign(List<SplitRange> more) {
        ranges.addAll(more);
    }

    @Override
    public void poll(Duration timeout, Output output) {
        SplitRange range = ranges.peek();
        if (range == null) {
            LockSupport.parkNanos(timeout.toNanos());
            return;
        }
        FileSplit split = (FileSplit) range.split();
        try {
            if (cursor == null) {
                cursor = decoder.open(inputs.open(split.file()), range.from(), range.to());
            }
            long next = next(cursor, split.id(), output);
            if (cursor.offsets().size() > 0) {
                output.emit(new Batch(decoder.schema(), cursor.columns(), split.id(), cursor.offsets()));
                output.count(Counter.BYTES_READ, cursor.bytesRead());
                output.count(Counter.SKIPPED_FIELDS, cursor.skippedFields());
            }
            output.advance(split.id(), next);
            if (next == range.to()) {
                ranges.remove();
                closeCursor();
            }
        } catch (IOException e) {
            throw Faults.reading(split.file().location(), e);
        }
    }

    @Override
    public void close() {
        try (inputs) {
            closeCursor();
        } catch (IOException e) {
            LoggerFactory.getLogger(FileReader.class).warn("A file did not close cleanly", e);
        }
    }

    private static long next(FileDecoder.Cursor from, String split, Output output) throws IOException {
        boolean[] refused = {false};
        try {
            return from.next((offset, reason, text) -> {
                try {
                    output.reject(
                            new BadRecordException(reason).at(split, offset),
                            text == null ? null : new RawRecord(text));
                } catch (BadRecordException e) {
                    // The cursor's own error names the line, which is too costly to count for each dead letter.
                    refused[0] = true;
                }
                return !refused[0];
            });
        } catch (BadRecordException e) {
            throw refused[0] ? e.inSplit(split) : e;
        }
    }

    private void closeCursor() throws IOException {
        try (FileDecoder.Cursor finished = cursor) {
            cursor = null;
        }
    }
}
