package dev.tidewater.text.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.column.Batch;
import dev.tidewater.column.BytesColumn;
import dev.tidewater.spi.Encoder;
import dev.tidewater.spi.FileEncoder;
import java.io.IOException;
import java.io.OutputStream;

/** Writes files with a line for each row. */
public final class LineEncoder implements FileEncoder {
    private final Encoder rows;
    private final String extension;
    private final byte[] header;
    private byte[] lines = new byte[0];

    public LineEncoder(Encoder rows, String extension, String header) {
        this.rows = rows;
        this.extension = extension;
        this.header = header.getBytes(UTF_8);
    }

    @Override
    public String extension() {
        return extension;
    }

    @Override
    public boolean compressesItself() {
        return false;
    }

    @Override
    public Content begin(OutputStream out) throws IOException {
        out.write(header);
        return new Content() {
            @Override
            public void write(Batch batch, long memoryLimit) throws IOException {
                int length = joinLines(batch);
                out.write(lines, 0, length);
            }

            @Override
            public long pendingBytes() {
                return 0;
            }

            @Override
            public void finish() {}
        };
    }

    @Override
    public void close() {}

    private int joinLines(Batch batch) {
        BytesColumn records = rows.encode(batch);
        int length = records.nextStart() + records.size();
        if (lines.length < length) {
            lines = new byte[Math.max(length, 2 * lines.length)];
        }
        int at = 0;
        for (int row = 0; row < records.size(); row++) {
            int bytes = records.end(row) - records.start(row);
            System.arraycopy(records.bytes(), records.start(row), lines, at, bytes);
            at += bytes;
            lines[at++] = '\n';
        }
        return at;
    }
}
