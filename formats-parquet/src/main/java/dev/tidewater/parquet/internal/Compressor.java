package dev.tidewater.parquet.internal;

import io.airlift.compress.lz4.Lz4Compressor;
import java.io.IOException;
import java.util.zip.GZIPOutputStream;
import org.xerial.snappy.Snappy;

/** Compresses pages. Each codec is a class of its own, so that only its library is loaded. */
interface Compressor {
    static Compressor of(Settings settings) {
        return switch (settings.codec) {
            case ZSTD -> new Zstandard(settings.level);
            case SNAPPY -> new RawSnappy();
            case GZIP -> new Gzip(settings.level);
            case LZ4_RAW -> new RawLz4();
            default -> (source, offset, length, choice, out) -> out.write(source, offset, length);
        };
    }

    /** Appends the compressed form of the bytes. */
    void compress(byte[] source, int offset, int length, LevelChoice choice, Bytes out) throws IOException;

    default void close() {}

    /** Snappy without framing. */
    final class RawSnappy implements Compressor {
        @Override
        public void compress(byte[] source, int offset, int length, LevelChoice choice, Bytes out) throws IOException {
            // The bound is unsigned, and the native code trusts the target to be that long.
            byte[] target = out.reserve(Integer.toUnsignedLong(Snappy.maxCompressedLength(length)));
            out.size += Snappy.compress(source, offset, length, target, out.size);
        }
    }

    /** One LZ4 block. */
    final class RawLz4 implements Compressor {
        private final Lz4Compressor lz4 = new Lz4Compressor();

        @Override
        public void compress(byte[] source, int offset, int length, LevelChoice choice, Bytes out) {
            byte[] target = out.reserve(Integer.toUnsignedLong(lz4.maxCompressedLength(length)));
            out.size += lz4.compress(source, offset, length, target, out.size, target.length - out.size);
        }
    }

    /** One gzip member. */
    record Gzip(int level) implements Compressor {
        @Override
        public void compress(byte[] source, int offset, int length, LevelChoice choice, Bytes out) throws IOException {
            try (GZIPOutputStream gzip = new GZIPOutputStream(out, 8192) {
                {
                    def.setLevel(level);
                }
            }) {
                gzip.write(source, offset, length);
            }
        }
    }
}
