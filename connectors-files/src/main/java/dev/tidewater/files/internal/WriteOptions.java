package dev.tidewater.files.internal;

import dev.tidewater.files.Compression;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What a user has said about writing files, whatever their format. */
public record WriteOptions(@Nullable Compression compression, long targetBytes, boolean overwrite, boolean allowEmpty)
        implements Serializable {
    public static final WriteOptions DEFAULTS = new WriteOptions(null, 128L << 20, false, false);

    // S3 copies at most 5 GB in one request, and a file overshoots its target by up to a batch.
    private static final long MAX_TARGET_BYTES = 4L << 30;

    public WriteOptions compressed(Compression other) {
        return new WriteOptions(other, targetBytes, overwrite, allowEmpty);
    }

    public WriteOptions withTargetBytes(long bytes) {
        if (bytes < 1 || bytes > MAX_TARGET_BYTES) {
            throw new IllegalArgumentException("The target size of a file must be from 1 byte to 4 GiB: " + bytes);
        }
        return new WriteOptions(compression, bytes, overwrite, allowEmpty);
    }

    public WriteOptions overwriting() {
        return new WriteOptions(compression, targetBytes, true, allowEmpty);
    }

    public WriteOptions allowingEmpty() {
        return new WriteOptions(compression, targetBytes, overwrite, true);
    }

    /** The options that are not at their defaults, as the calls that set them. */
    @Override
    public String toString() {
        return (compression == null ? "" : ".compressed(" + compression + ")")
                + (targetBytes == DEFAULTS.targetBytes ? "" : ".targetFileSize(" + targetBytes + ")")
                + (overwrite ? ".overwrite()" : "")
                + (allowEmpty ? ".allowEmpty()" : "");
    }
}
