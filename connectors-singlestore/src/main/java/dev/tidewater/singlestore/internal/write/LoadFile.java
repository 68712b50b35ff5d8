package dev.tidewater.singlestore.internal.write;

import dev.tidewater.column.BytesColumn;
import dev.tidewater.singlestore.Compression;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The file of one load, made as the driver reads it. The driver takes a read of no bytes for the end and does not
 * survive an unchecked exception, so neither happens here.
 */
final class LoadFile extends InputStream {
    private static final int GZIP_BUFFER = 1 << 16;

    private final Chunks chunks;
    private final Packed packed = new Packed();
    private final @Nullable OutputStream compressor;
    private ByteBuffer ready = ByteBuffer.allocate(0);
    private boolean ended;

    /** The file's lines, some at a time. */
    interface Chunks {
        /** Returns more, which are lent until the next call, or null at the end. */
        @Nullable
        BytesColumn next() throws IOException;
    }

    LoadFile(Compression compression, Chunks chunks) {
        this.chunks = chunks;
        try {
            compressor = switch (compression) {
                case LZ4 -> new LZ4FrameOutputStream(packed, LZ4FrameOutputStream.BLOCKSIZE.SIZE_256KB);
                case GZIP -> new FastGzip(packed);
                case NONE -> null;
            };
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The server tells the compression from the name. The driver reads no such file. */
    static String name(Compression compression) {
        return switch (compression) {
            case LZ4 -> "rows.lz4";
            case GZIP -> "rows.gz";
            case NONE -> "rows.tsv";
        };
    }

    @Override
    public int read() throws IOException {
        return fill() ? ready.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, ready.remaining());
        ready.get(bytes, offset, count);
        return count;
    }

    private boolean fill() throws IOException {
        while (!ready.hasRemaining() && !ended) {
            BytesColumn lines = chunks.next();
            ended = lines == null;
            if (compressor != null) {
                if (lines == null) {
                    compressor.close();
                } else {
                    compressor.write(lines.bytes(), 0, lines.nextStart());
                }
                ready = packed.drain();
            } else if (lines != null) {
                ready = ByteBuffer.wrap(lines.bytes(), 0, lines.nextStart());
            }
        }
        return ready.hasRemaining();
    }

    private static final class Packed extends ByteArrayOutputStream {
        /** What was written, which is lent until the next write. */
        ByteBuffer drain() {
            ByteBuffer written = ByteBuffer.wrap(buf, 0, count);
            reset();
            return written;
        }
    }

    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream out) throws IOException {
            super(out, GZIP_BUFFER);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
