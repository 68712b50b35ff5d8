package dev.tidewater.files;

/** How a {@link FileSink} compresses text files. */
public enum Compression {
    /** Files end in {@code .gz}, which nearly every program reads. */
    GZIP,
    /** Files end in {@code .zst}. It is the faster of the two. */
    ZSTD
}
