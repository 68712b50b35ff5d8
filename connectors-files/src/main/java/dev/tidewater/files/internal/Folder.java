package dev.tidewater.files.internal;

import dev.tidewater.PipelineException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.io.FileIO;

/**
 * A connection to the folder of a sink. Paths are relative to it, with slashes, and missing subfolders are created. A
 * change is durable when its method returns. A fault is a {@link PipelineException}, and a transient one if it may
 * pass; only streams throw {@link IOException}.
 */
interface Folder extends AutoCloseable {
    static Folder open(Location location) {
        if (location.kind() == Location.Kind.HTTP || !location.glob().isEmpty()) {
            throw new PipelineException(
                    "Files are written to a folder on a disk or on S3, without wildcards, and not to " + location);
        }
        if (location.kind() == Location.Kind.LOCAL) {
            return new LocalFolder(location);
        }
        // First, since it explains a missing AWS SDK, without which the class below cannot be loaded.
        FileIO connection = S3Storage.connect(location);
        return new S3Folder(location, connection);
    }

    /** Starts a file of a name that has never been used. It is durable once the stream is closed. */
    OutputStream create(String path);

    /** Creates a file with all its text at once, unless the name is taken. Of racing calls, just one returns true. */
    boolean createIfAbsent(String path, String text);

    Optional<String> read(String path);

    OptionalLong size(String path);

    /** The names of the files in a subfolder that has no subfolders; none if it is missing. */
    List<String> list(String subfolder);

    /** Moves each key to its value, leaving out those that are gone. Several processes may do the same at once. */
    void move(Map<String, String> targets);

    /** Deletes files in order, leaving out those that are gone. */
    void delete(Collection<String> paths);

    /** Words a fault of a stream from {@link #create}. */
    PipelineException fault(Exception cause);

    @Override
    void close();
}
