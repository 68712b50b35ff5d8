package dev.tidewater.singlestore;

/** How the rows of a load are packed on their way to the server. */
public enum Compression {
    /** The default, which costs little time. */
    LZ4,
    /** Smaller and slower, for a narrow network. */
    GZIP,
    /** For a server on the same machine or a fast network. */
    NONE
}
