package dev.tidewater.text.internal;

import dev.tidewater.Format;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileInput;
import java.io.IOException;
import org.apache.iceberg.Schema;

/** Reads JSON Lines, and files whose first line shows them to be pretty-printed or an array. */
public record JsonFiles(Format format, int maxRecordBytes) implements FileDecoder {
    @Override
    public Schema schema() {
        return format.schema();
    }

    @Override
    public long end(FileInput file) {
        return file.size();
    }

    @Override
    public Cursor open(FileInput file, long from, long to) throws IOException {
        return new TextCursor(pieces(file, from), format.decoder(), from, to);
    }

    /** Starts at or before the first record from this offset on. */
    Pieces pieces(FileInput file, long from) throws IOException {
        long start = TextFiles.textStart(file);
        boolean lines = isOneObjectToALine(file, start);
        if (lines && file.isSeekable() && from > start) {
            start = Lines.startFrom(file, from, maxRecordBytes);
        }
        return new Pieces(file, start, lines ? new Lines() : new JsonValues(), maxRecordBytes);
    }

    private boolean isOneObjectToALine(FileInput file, long start) throws IOException {
        try (Pieces pieces = new Pieces(file, start, new JsonValues(), maxRecordBytes)) {
            for (int blanks = 1; pieces.next(); blanks++) {
                if (JsonSyntax.skipSpace(pieces.bytes, pieces.start, pieces.end) < pieces.end) {
                    return pieces.bytes[pieces.start] != '['
                            && new Lines().end(pieces.bytes, pieces.start, pieces.end) == Framing.INCOMPLETE;
                }
                pieces.checkGap(start, blanks);
            }
            return true;
        }
    }
}
