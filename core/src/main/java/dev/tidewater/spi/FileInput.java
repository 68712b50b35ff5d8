package dev.tidewater.spi;

import java.io.IOException;
import java.io.InputStream;

/** One version of a file's content. Several threads may read it at once. */
public interface FileInput {
    /** The file's name in messages, without secrets. */
    String name();

    /** A hash that tells this version of this file from any other. */
    long fingerprint();

    /** The number of bytes if the file {@linkplain #isSeekable() is seekable}, and otherwise a bound on it. */
    long size();

    /** Whether {@link #open} reaches an offset without reading all that comes before, as decompression must. */
    boolean isSeekable();

    /**
     * Reads from an offset on. The stream throws {@link dev.tidewater.PipelineException} rather than return bytes of
     * another version, and {@link TransientException} for a fault that may pass.
     */
    InputStream open(long offset) throws IOException;
}
