package dev.tidewater.files.internal;

import com.github.luben.zstd.ZstdOutputStream;
import dev.tidewater.column.Batch;
import dev.tidewater.files.Compression;
import dev.tidewater.spi.FileEncoder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** A staged file while it is written: rows are encoded, perhaps compressed, counted and stored. */
final class OpenFile {
    private static final int GZIP_BUFFER_BYTES = 64 << 10;

    private final String id;
    private final String extension;
    private final Stored stored;
    private final OutputStream plain;
    private final FileEncoder.Content content;

    OpenFile(Folder folder, Layout layout, String id, FileEncoder encoder, @Nullable Compression compression)
            throws IOException {
        this.id = id;
        stored = new Stored(folder, folder.create(layout.staged(id)));
        if (compression == null) {
            extension = encoder.extension();
            plain = stored;
        } else if (compression == Compression.GZIP) {
            extension = encoder.extension() + ".gz";
            plain = new GZIPOutputStream(stored, GZIP_BUFFER_BYTES);
        } else {
            extension = encoder.extension() + ".zst";
            plain = Zstd.open(stored);
        }
        content = encoder.begin(plain);
    }

    void write(Batch batch, long memoryLimit) throws IOException {
        content.write(batch, memoryLimit);
    }

    long estimatedBytes() {
        return stored.bytes + content.pendingBytes();
    }

    StagedFile finish() throws IOException {
        content.finish();
        plain.close();
        return new StagedFile(id, extension, stored.bytes);
    }

    /** Frees the streams, and leaves what they wrote for the caller to delete. */
    void abandon() throws IOException {
        try (stored) {
            plain.close();
        }
    }

    /** Counts bytes, and words the faults of the storage, which on S3 are unchecked. */
    private static final class Stored extends OutputStream {
        private final Folder folder;
        private final OutputStream out;
        private long bytes;
        private boolean closed;

        Stored(Folder folder, OutputStream out) {
            this.folder = folder;
            this.out = out;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] source, int from, int length) {
            try {
                out.write(source, from, length);
                bytes += length;
            } catch (IOException | RuntimeException e) {
                throw folder.fault(e);
            }
        }

        @Override
        public void close() {
            try {
                if (!closed) {
                    closed = true;
                    out.close();
                }
            } catch (IOException | RuntimeException e) {
                throw folder.fault(e);
            }
        }
    }

    /** Apart, so that the library is loaded only for a file that needs it. */
    private static final class Zstd {
        static OutputStream open(OutputStream stored) throws IOException {
            return new ZstdOutputStream(stored).setChecksum(true);
        }
    }
}
