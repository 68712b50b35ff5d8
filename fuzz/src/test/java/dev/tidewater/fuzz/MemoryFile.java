package dev.tidewater.fuzz;

import dev.tidewater.FileFormat;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.FileDecoder;
import dev.tidewater.spi.FileInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** An input as a file. */
record MemoryFile(byte[] bytes) implements FileInput {
    /** A few bytes of Parquet can rightly stand for billions of rows. */
    private static final long MAX_END = 20_000;

    @Override
    public String name() {
        return "input";
    }

    @Override
    public long fingerprint() {
        return 0;
    }

    @Override
    public long size() {
        return bytes.length;
    }

    @Override
    public boolean isSeekable() {
        return true;
    }

    @Override
    public InputStream open(long offset) {
        return new ByteArrayInputStream(bytes, (int) Math.min(offset, bytes.length), bytes.length);
    }

    /** Returns whether the file can be read. If so, two tasks that share it must get the same rows as one. */
    boolean readsAlikeInPieces(FileFormat format) throws IOException {
        FileDecoder decoder;
        long end;
        List<Object> whole;
        try {
            decoder = format.decoderFor(() -> List.of(this));
            end = Math.min(decoder.end(this), MAX_END);
            whole = rows(decoder, 0, end);
        } catch (PipelineException e) {
            return false;
        }
        if (end > 1) {
            List<Object> pieces = rows(decoder, 0, end / 2);
            pieces.addAll(rows(decoder, end / 2, end));
            Target.requireEqual(pieces, whole, "Reading in two pieces");
        }
        return true;
    }

    private List<Object> rows(FileDecoder decoder, long from, long to) throws IOException {
        List<Object> rows = new ArrayList<>();
        try (FileDecoder.Cursor cursor = decoder.open(this, from, to)) {
            long next = from;
            while (next < to) {
                next = cursor.next();
                for (int row = 0; row < cursor.offsets().size(); row++) {
                    rows.add(Rows.row(cursor.columns(), row));
                }
            }
        }
        return rows;
    }
}
