package dev.tidewater.files.internal;

import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStream;
import dev.tidewater.PipelineException;
import dev.tidewater.spi.FileInput;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.zip.GZIPInputStream;

/** A stored file's content, decompressed and in UTF-8. Its faults name the file. */
record Input(Storage storage, StoredFile file, ReadOptions options) implements FileInput {
    // Zstandard makes at most 128 KiB of four bytes, and UTF-8 at most three bytes of one.
    private static final int MAX_EXPANSION_BITS = 17;
    private static final int GZIP_BUFFER_BYTES = 64 << 10;

    @Override
    public String name() {
        return file.location();
    }

    @Override
    public long fingerprint() {
        return file.fingerprint();
    }

    @Override
    public long size() {
        return isSeekable() ? file.size() : file.size() << MAX_EXPANSION_BITS;
    }

    @Override
    public boolean isSeekable() {
        return options.isUtf8() && !isGzip() && !isZstd();
    }

    @Override
    public InputStream open(long offset) throws IOException {
        InputStream stored = storage.open(file, isSeekable() ? offset : 0);
        try {
            InputStream content = isSeekable() ? stored : decoded(stored);
            content.skipNBytes(isSeekable() ? 0 : offset);
            return new BulkStream() {
                @Override
                public int read(byte[] bytes, int from, int length) {
                    try {
                        return content.read(bytes, from, length);
                    } catch (IOException e) {
                        throw Faults.reading(name(), e);
                    }
                }

                @Override
                public void close() throws IOException {
                    content.close();
                }
            };
        } catch (IOException | PipelineException e) {
            stored.close();
            throw e instanceof IOException fault ? Faults.reading(name(), fault) : (PipelineException) e;
        }
    }

    private InputStream decoded(InputStream stored) throws IOException {
        InputStream plain =
                isGzip() ? new GZIPInputStream(stored, GZIP_BUFFER_BYTES) : isZstd() ? Zstd.open(stored) : stored;
        return options.isUtf8() ? plain : new Utf8Stream(plain, Charset.forName(options.charset()));
    }

    private boolean isGzip() {
        return endsWith(".gz") || endsWith(".gzip");
    }

    private boolean isZstd() {
        return endsWith(".zst") || endsWith(".zstd");
    }

    private boolean endsWith(String suffix) {
        String name = file.name().toLowerCase(Locale.ROOT);
        // A name such as trips.parquet.gzip tells how the pages inside are compressed.
        return name.endsWith(suffix) && !name.endsWith(".parquet" + suffix);
    }

    /** Apart, so that the library is loaded only for a file that needs it. */
    private static final class Zstd {
        static InputStream open(InputStream stored) throws IOException {
            // The window lies outside the heap. The library's own bound on it is zstd's, of 128 MiB.
            return new FilterInputStream(new ZstdInputStream(stored)) {
                @Override
                public int read(byte[] bytes, int from, int length) throws IOException {
                    try {
                        return in.read(bytes, from, length);
                    } catch (ZstdIOException e) {
                        if (e.getErrorCode() != com.github.luben.zstd.Zstd.errFrameParameterWindowTooLarge()) {
                            throw e;
                        }
                        throw new IOException(
                                "its zstd window is over the limit of 128 MiB. Compress it without --long", e);
                    }
                }
            };
        }
    }
}
