package dev.tidewater.files.internal;

import dev.tidewater.PipelineException;
import java.io.IOException;
import java.nio.file.FileSystemException;

/** Words faults in I/O. Remote storage throws its own, so these are of a disk or of a file's content, and stay. */
final class Faults {
    private Faults() {}

    static PipelineException reading(Object place, IOException e) {
        boolean explains = e.getMessage() != null && !(e instanceof FileSystemException);
        return new PipelineException("Cannot read " + place + ": " + (explains ? e.getMessage() : e), e);
    }
}
