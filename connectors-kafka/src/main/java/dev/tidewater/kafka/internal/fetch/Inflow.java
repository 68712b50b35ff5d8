package dev.tidewater.kafka.internal.fetch;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.xerial.snappy.SnappyInputStream;

/** Decompresses a batch's records a piece at a time, so that no batch needs more memory than its largest message. */
interface Inflow extends Closeable {
    /** Appends the next piece, or returns false at the end. */
    boolean pour(Window into) throws IOException;

    static Inflow of(RecordBatch batch) throws IOException {
        ByteBuffer records = batch.records();
        InputStream stored = new ByteArrayInputStream(records.array(), records.arrayOffset(), records.limit());
        return switch (batch.codec()) {
            case 0 -> new Streamed(stored);
            case 1 -> new Streamed(new GZIPInputStream(stored, Streamed.GZIP_BUFFER));
            case 2 -> new Streamed(new SnappyInputStream(stored));
            case 3 -> new Lz4Frame(records);
            case 4 -> new Streamed(new ZstdInputStreamNoFinalizer(stored, RecyclingBufferPool.INSTANCE));
            default -> throw new IOException("its codec, " + batch.codec() + ", is unknown");
        };
    }

    /** Any codec whose library has a stream that is cheap to open. */
    record Streamed(InputStream in) implements Inflow {
        private static final int GZIP_BUFFER = 8 << 10;
        private static final int PIECE = 128 << 10;

        @Override
        public boolean pour(Window into) throws IOException {
            into.makeRoom(PIECE);
            int read = in.read(into.bytes, into.filled, PIECE);
            into.filled += Math.max(0, read);
            return read >= 0;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }
}
