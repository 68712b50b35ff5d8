package dev.tidewater.local;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Utils;

/** Scratch directories for servers and their clients. */
public final class Directories {
    private Directories() {}

    /** Creates a directory, named after {@code purpose}, among the system's temporary files. */
    public static Path temporary(String purpose) {
        try {
            return Files.createTempDirectory("tidewater-" + purpose + "-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Deletes a directory and all that it holds, if it exists. */
    public static void delete(Path directory) {
        try {
            Utils.delete(directory.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
