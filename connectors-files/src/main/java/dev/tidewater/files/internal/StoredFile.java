package dev.tidewater.files.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidewater.PipelineException;
import java.io.Serializable;
import java.util.UUID;

/**
 * One version of a file, as it was listed.
 *
 * @param location its path or URL, without secrets
 * @param name its path below the folder
 * @param modified in microseconds since 1970, by the file's own account
 * @param arrived when it was last written, moved or otherwise touched, which cannot be backdated where it is known
 * @param version what changes, besides the size, when the content does
 */
record StoredFile(String location, String name, long size, long modified, long arrived, String version)
        implements Serializable {
    long nameHash() {
        return hash(name);
    }

    long fingerprint() {
        return hash(name + "\n" + size + "\n" + version);
    }

    PipelineException changed() {
        return new PipelineException(location + " was changed or removed while it was being read. Write each file under"
                + " a hidden or .tmp name, rename it when it is complete, and then leave it alone.");
    }

    static long hash(String text) {
        UUID digest = UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
        return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
    }
}
