package dev.tidewater.text.internal;

import dev.tidewater.BadRecordException;
import dev.tidewater.column.Column;
import dev.tidewater.column.LongColumn;
import dev.tidewater.spi.Decoder;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.OutgrownSchemaException;
import dev.tidewater.value.Utf8;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** Decodes the records that start in a range of a file's bytes. A row's offset is that of its first byte. */
final class TextCursor implements FileDecoder.Cursor {
    private final Pieces pieces;
    private final Decoder decoder;
    private final LongColumn offsets = new LongColumn();
    private final long from;
    private final long to;
    private boolean started;
    private boolean hasRecord;
    private long bytesRead;

    /** Takes pieces that start at or before the first record of the range. */
    TextCursor(Pieces pieces, Decoder decoder, long from, long to) {
        this.pieces = pieces;
        this.decoder = decoder;
        this.from = from;
        this.to = to;
    }

    @Override
    public long next() throws IOException {
        return next((offset, reason, text) -> false);
    }

    @Override
    public long next(FileDecoder.Rejects rejects) throws IOException {
        if (!started) {
            started = true;
            hasRecord = pieces.firstRecord(from, to);
        }
        decoder.clear();
        offsets.clear();
        long first = pieces.offset();
        while (hasRecord
                && offsets.size() < FileDecoder.BATCH_ROWS
                && pieces.offset() - first < FileDecoder.BATCH_BYTES
                && !(decoder.isFull() && offsets.size() > 0)) {
            try {
                decoder.decode(pieces.bytes, pieces.start, pieces.textEnd() - pieces.start);
                offsets.append(pieces.offset());
            } catch (BadRecordException e) {
                reject(pieces.isCutShort ? pieces.tooLong() : explain(e.reason()), rejects);
            } catch (OutgrownSchemaException e) {
                reject(InferredFiles.advice(e), rejects);
            }
            hasRecord = pieces.nextRecord(to);
        }
        bytesRead = pieces.offset() - first;
        return hasRecord ? pieces.offset() : to;
    }

    @Override
    public List<Column> columns() {
        return decoder.columns();
    }

    @Override
    public LongColumn offsets() {
        return offsets;
    }

    @Override
    public long bytesRead() {
        return bytesRead;
    }

    @Override
    public long skippedFields() {
        return decoder.skippedFields();
    }

    @Override
    public void close() throws IOException {
        pieces.close();
    }

    private void reject(String reason, FileDecoder.Rejects rejects) throws IOException {
        // The start of a record must not pass for the whole.
        ByteBuffer text =
                pieces.isCutShort ? null : ByteBuffer.wrap(pieces.bytes, pieces.start, pieces.textEnd() - pieces.start);
        if (!rejects.take(pieces.offset(), reason, text)) {
            throw pieces.bad(reason);
        }
    }

    private String explain(String reason) {
        String text = reason.replaceFirst("^the message", "the record")
                .replace("one message must be one record", "each record must have a line to itself");
        boolean valid = Utf8.validUntil(pieces.bytes, pieces.start, pieces.end) == pieces.end;
        return valid ? text : text.replaceFirst("\\.?$", ".") + TextFiles.CHARSET_ADVICE;
    }
}
