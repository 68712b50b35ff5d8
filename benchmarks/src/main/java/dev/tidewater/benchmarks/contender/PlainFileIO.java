package dev.tidewater.benchmarks.contender;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.iceberg.Files;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/**
 * Local files for the peers. Iceberg's default, Hadoop's local file system, would charge them for a checksum file and
 * a {@code chmod} process per file, which they do not pay on an object store.
 */
public final class PlainFileIO implements FileIO {
    private static final long serialVersionUID = 1L;

    /** The file at an Iceberg location, with or without a {@code file:} scheme. */
    public static File fileAt(String location) {
        return new File(location.replaceFirst("^file:", ""));
    }

    @Override
    public InputFile newInputFile(String location) {
        return Files.localInput(fileAt(location));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        File file = fileAt(location);
        try {
            // Iceberg's own attempt fails when two writers start the same partition at once.
            java.nio.file.Files.createDirectories(file.toPath().getParent());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Files.localOutput(file);
    }

    @Override
    public void deleteFile(String location) {
        try {
            java.nio.file.Files.deleteIfExists(fileAt(location).toPath());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Map<String, String> properties() {
        return Map.of();
    }
}
